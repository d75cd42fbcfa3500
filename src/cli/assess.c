/* capsync assess */
#include "base/machine.h"
#include "cli/assess_text.h"
#include "cli/command.h"
#include "cli/scenario_options.h"
#include "report/assessment_json.h"

enum { AS_JSON = 'J' };

static const struct option options[] = {
    {"set", required_argument, NULL, OPTION_SET},
    {"json", no_argument, NULL, AS_JSON},
    {"threads", required_argument, NULL, 'j'},
    {0},
};

static bool assess(Assessment *assessment, Scenario *scenario, int threads, Error *error)
{
    enum { RUNS_FOR_OPTIONS = 80, LONG_WAIT = 20 };
    const double began = machine_time();
    if (!assess_verdict(assessment, scenario, threads, error))
        return false;
    say_warnings(&assessment->warnings);
    const double estimate = (machine_time() - began) / RUNS * RUNS_FOR_OPTIONS / lesser(threads, 4);
    if (estimate > LONG_WAIT)
        say("the verdict is '%s'; margins and remedies may take %s more",
            verdict_names[assessment->classification.verdict], format_duration(estimate).text);
    return assess_options(assessment, scenario, threads, error);
}

static bool assess_main(int argc, char **argv, Error *error)
{
    bool as_json = false;
    int threads = machine_cpus();
    for (int option; (option = next_option(argc, argv, "j:", options, error)) != OPTION_END;) {
        as_json |= option == AS_JSON;
        if (option == OPTION_BAD || (option == 'j' && !read_threads(optarg, &threads, error)))
            return false;
    }
    Scenario *scenario = scenario_of_arguments(argc, argv, error);
    Assessment assessment = {0};
    bool ok = scenario && change_scenario(scenario, argc, argv, "j:", options, error);
    if (ok)
        ok = assess(&assessment, scenario, threads, error);
    if (ok && as_json)
        ok = write_assessment_json(stdout, &assessment, error);
    else if (ok)
        print_assessment(&assessment);
    assessment_free(&assessment);
    scenario_free(scenario);
    return ok;
}

const Command assess_command = {
    .name = "assess",
    .summary = "say whether a fleet locks, how near it is, and what to change",
    .help = "Usage: capsync assess [SCENARIO.yaml] [OPTION]...\n"
            "Simulate a fleet from a random start, from a common start and with no throttle.\n"
            "Print a verdict, the swing against the limits, the margins, and remedies.\n"
            "\n"
            "  --set KEY=VALUE  set a key; 'capsync keys' lists them\n"
            "  --json           the same figures, in SI units\n"
            "  -j, --threads N  (default: the CPUs that this process was given)\n"
            "\n"
            "Verdicts: scattered, locks, bistable (only after a common restart), oscillates\n"
            "(the controller hunts), saturates. The exit status is 0 for all of them.\n"
            "\n"
            "Example:\n"
            "  capsync assess --set throttle.delay=1.15T --set throttle.gain=1.2\n",
    .main = assess_main,
};
