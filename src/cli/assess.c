/* capsync assess */
#include "base/machine.h"
#include "cli/assess_text.h"
#include "cli/command.h"
#include "cli/scenario_options.h"
#include "report/assessment_json.h"
#include "report/assessment_page.h"
#include "request/assess_request.h"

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
    return assess_margins_and_remedies(assessment, scenario, threads, error);
}

static bool assess_main(int argc, char **argv, Error *error)
{
    AssessRequest request = assess_request_defaults();
    const struct option *known = assess_long_options;
    for (int option; (option = next_option(argc, argv, "j:", known, error)) != OPTION_END;)
        if (option == OPTION_BAD || !assess_request_option(&request, option, optarg, error))
            return false;
    Scenario *scenario = scenario_of_arguments(argc, argv, error);
    Assessment assessment = {0};
    bool ok = scenario && change_scenario(scenario, argc, argv, "j:", known, error) &&
              assess_request_prepare(&request, scenario, &assessment, error) &&
              assess(&assessment, scenario, request.threads, error);
    if (ok && request.as_json)
        ok = write_assessment_json(stdout, &assessment, error);
    else if (ok)
        print_assessment(&assessment);
    if (ok && request.report)
        ok = write_assessment_page(request.report, &assessment, scenario, error);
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
