/* capsync assess */
#include "base/machine.h"
#include "cli/assess_text.h"
#include "cli/command.h"
#include "cli/scenario_options.h"
#include "report/assessment_json.h"
#include "report/assessment_page.h"
#include "store/output_file.h"

enum { AS_JSON = 'J', VARY = 'V', REPORT = 'R', FORCE = 'F' };

static const struct option options[] = {
    {"set", required_argument, NULL, OPTION_SET},
    {"vary", required_argument, NULL, VARY},
    {"json", no_argument, NULL, AS_JSON},
    {"report", required_argument, NULL, REPORT},
    {"force", no_argument, NULL, FORCE},
    {"threads", required_argument, NULL, 'j'},
    {0},
};

static bool assess(Assessment *assessment, Scenario *scenario, int threads, Error *error)
{
    enum { OPTIONS_OVER_VERDICT = 10, LONG_WAIT = 20 };
    const double began = machine_time();
    if (!assess_verdict(assessment, scenario, threads, error))
        return false;
    say_warnings(&assessment->warnings);
    const double estimate = (machine_time() - began) * OPTIONS_OVER_VERDICT;
    if (estimate > LONG_WAIT && assessment->varied.key_count == 0)
        say("the verdict is '%s'; margins and remedies may take %s more",
            verdict_names[assessment->classification.trial.verdict],
            format_duration(estimate).text);
    return assess_options(assessment, scenario, threads, error);
}

/* This comes after every --set, which may add the domain that a key belongs to. */
static bool read_varied_keys(VariedKeys *varied, const Scenario *scenario, char *const *arguments,
                             size_t count, Error *error)
{
    for (size_t i = 0; i < min_size(count, MAX_VARIED_KEYS); i++) {
        const char *values = split_assignment(arguments[i], "--vary", "KEY=FROM:TO", error);
        if (!values)
            return false;
        if (!vary_key(varied, scenario, arguments[i], values, count, error))
            return WITHIN(error, "--vary");
    }
    return true;
}

static bool check_report(const char *path, bool force, const Scenario *scenario, const char *source,
                         Error *error)
{
    if (!path)
        return true;
    if (!*path)
        return REFUSE(error, "--report needs the name of a file");
    return check_not_input(scenario, path, source, error) && output_check(path, force, error);
}

static bool assess_main(int argc, char **argv, Error *error)
{
    bool as_json = false, force = false;
    const char *report = NULL;
    int threads = machine_cpus();
    char *varied[MAX_VARIED_KEYS];
    size_t varied_count = 0;
    for (int option; (option = next_option(argc, argv, "j:", options, error)) != OPTION_END;) {
        as_json |= option == AS_JSON;
        force |= option == FORCE;
        if (option == REPORT)
            report = optarg;
        if (option == VARY)
            varied[varied_count++ % MAX_VARIED_KEYS] = optarg;
        if (option == OPTION_BAD || (option == 'j' && !read_threads(optarg, &threads, error)))
            return false;
    }
    const char *source = optind < argc ? argv[optind] : NULL;
    Scenario *scenario = scenario_of_arguments(argc, argv, error);
    Assessment assessment = {0};
    bool ok = scenario && change_scenario(scenario, argc, argv, "j:", options, error) &&
              read_varied_keys(&assessment.varied, scenario, varied, varied_count, error) &&
              check_report(report, force, scenario, source, error);
    if (ok)
        ok = assess(&assessment, scenario, threads, error);
    if (ok && as_json)
        ok = write_assessment_json(stdout, &assessment, error);
    else if (ok)
        print_assessment(&assessment);
    if (ok && report)
        ok = write_assessment_page(report, &assessment, scenario, source, error);
    assessment_free(&assessment);
    scenario_free(scenario);
    return ok;
}

const Command assess_command = {
    .name = "assess",
    .summary = "say whether a fleet locks, how near it is, and what to change",
    .help = "Usage: capsync assess [SCENARIO.yaml] [OPTION]...\n"
            "Simulate a fleet from a random start, from a common start and with no throttle.\n"
            "Print the limits that are broken, a verdict with the jobs that lock, the harm,\n"
            "the margins, remedies, and the least storage that meets the limits.\n"
            "\n"
            "  --set KEY=VALUE     set a key; 'capsync keys' lists them\n"
            "  --vary KEY=FROM:TO  for one or two keys that you do not know: report the worst\n"
            "                      case and the safe ranges; FROM:TO:COUNT says how many values\n"
            "  --json              the same figures, in SI units\n"
            "  --report STUDY.html also write one page with figures, to print or hand on\n"
            "  --force             replace that page if it exists\n"
            "  -j, --threads N     (default: the CPUs that this process was given)\n"
            "\n"
            "Verdicts: scattered, locks, bistable (only after a common restart), oscillates\n"
            "(the controller hunts), saturates. The exit status is 0 for all of them.\n"
            "\n"
            "Examples:\n"
            "  capsync assess --set throttle.delay=1.15T --set throttle.gain=1.2\n"
            "  capsync assess configs/own-fleet.yaml --vary throttle.delay=0.2s:3s\n",
    .main = assess_main,
};
