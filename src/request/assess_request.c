#include "request/assess_request.h"

#include "base/machine.h"
#include "store/output_file.h"

enum { AS_JSON = 'J', VARY = 'V', REPORT = 'R', FORCE = 'F' };

const struct option assess_long_options[] = {
    {"set", required_argument, NULL, OPTION_SET},
    {"vary", required_argument, NULL, VARY},
    {"json", no_argument, NULL, AS_JSON},
    {"report", required_argument, NULL, REPORT},
    {"force", no_argument, NULL, FORCE},
    {"threads", required_argument, NULL, 'j'},
    {0},
};

AssessRequest assess_request_defaults(void)
{
    return (AssessRequest){.threads = machine_cpus()};
}

bool assess_request_option(AssessRequest *request, int option, char *value, Error *error)
{
    request->as_json |= option == AS_JSON;
    request->force |= option == FORCE;
    if (option == REPORT)
        request->report = value;
    if (option == VARY)
        request->varied[request->varied_count++ % MAX_VARIED_KEYS] = value;
    return option != 'j' || read_threads(value, &request->threads, error);
}

bool assess_request_prepare(const AssessRequest *request, const Scenario *scenario,
                            Assessment *assessment, Error *error)
{
    for (size_t i = 0; i < min_size(request->varied_count, MAX_VARIED_KEYS); i++) {
        char *key = request->varied[i];
        const char *values = split_assignment(key, "--vary", "KEY=FROM:TO", error);
        if (!values)
            return false;
        if (!vary_key(&assessment->varied, scenario, key, values, request->varied_count, error))
            return WITHIN(error, "--vary");
    }
    if (!request->report)
        return true;
    if (!check_output_name(request->report, "--report", error))
        return false;
    return check_not_input(scenario, request->report, scenario->source, error) &&
           output_check(request->report, request->force, error);
}
