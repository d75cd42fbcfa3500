#include "cli/scenario_options.h"

#include "study/provenance.h"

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
    for (int option; (option = next_option(argc, argv, letters, known, error)) != OPTION_END;)
        if (!apply_scenario_option(scenario, option, optarg, error))
            return false;
    return true;
}
