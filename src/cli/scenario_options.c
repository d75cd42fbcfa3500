#include "cli/scenario_options.h"

#include "scenario/points_file.h"
#include "scenario/read.h"
#include "study/provenance.h"
#include "sweep/run.h"

#include <stdlib.h>

bool read_threads(const char *text, int *threads, Error *error)
{
    char *end;
    const long number = strtol(text, &end, 10);
    if (*end || number < 1 || number > MAX_THREADS)
        return REFUSE(error, "-j takes a number of threads from 1 to %d, not '%.40s'", MAX_THREADS,
                      text);
    *threads = (int)number;
    return true;
}

Scenario *scenario_of_arguments(int argc, char **argv, Error *error)
{
    if (argc - optind > 1) {
        error_set(error, FAULT_INPUT,
                  "unexpected argument '%.80s'; %s takes one scenario, and a value "
                  "with a space needs quotes",
                  argv[optind + 1], argv[0]);
        return NULL;
    }
    if (optind == argc) {
        Scenario *defaults = scenario_new();
        if (!defaults)
            (void)OUT_OF_MEMORY(error);
        return defaults;
    }
    Scenario *scenario = scenario_load(argv[optind], error);
    if (scenario && scenario_is_blank(scenario))
        say("warning: %s sets no keys, so the defaults apply", argv[optind]);
    return scenario;
}

bool change_scenario(Scenario *scenario, int argc, char **argv, const char *letters,
                     const struct option *known, Error *error)
{
    optind = 0;
    for (int option; (option = next_option(argc, argv, letters, known, error)) != OPTION_END;) {
        if (option == OPTION_POINTS && !scenario_read_points(scenario, optarg, error))
            return WITHIN(error, "--points");
        if (option != OPTION_SET && option != OPTION_SWEEP)
            continue;
        const bool sets = option == OPTION_SET;
        const char *flag = sets ? "--set" : "--sweep";
        const char *value =
            split_assignment(optarg, flag, sets ? "KEY=VALUE" : "KEY=VALUES", error);
        if (!value)
            return false;
        if (sets && !scenario_set(scenario, optarg, value, error))
            return WITHIN(error, "%s", flag);
        if (!sets && !scenario_sweep(scenario, optarg, value, error))
            return WITHIN(error, "%s", flag);
    }
    return true;
}

bool check_not_input(const Scenario *scenario, const char *path, const char *source, Error *error)
{
    bool is_input = same_file(path, source);
    for (size_t i = 0; i < key_count; i++)
        is_input |= same_file(path, scenario->entries[i].path);
    if (is_input)
        return REFUSE(error, "'%s' is an input of this run; write elsewhere", path);
    return true;
}
