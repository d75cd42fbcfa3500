/* A capsync_scenario is a Scenario. */
#include "api/call.h"
#include "scenario/read.h"
#include "study/provenance.h"

capsync_scenario *capsync_scenario_new(void)
{
    Error *error = begin_call();
    Scenario *scenario = scenario_new();
    if (!scenario)
        (void)OUT_OF_MEMORY(error);
    return (capsync_scenario *)scenario;
}

capsync_scenario *capsync_scenario_load(const char *path)
{
    Error *error = begin_call();
    if (!require(path, "path", error))
        return NULL;
    return (capsync_scenario *)scenario_load(path, error);
}

typedef bool KeySetter(Scenario *, const char *, const char *, Error *);

static capsync_status apply(KeySetter *set, capsync_scenario *scenario, const char *key,
                            const char *text)
{
    Error *error = begin_call();
    if (!require(scenario, "scenario", error) || !require(key, "key", error) ||
        !require(text, "value", error))
        return CAPSYNC_BAD_INPUT;
    return status_of(set((Scenario *)scenario, key, text, error), error);
}

capsync_status capsync_scenario_set(capsync_scenario *scenario, const char *key, const char *value)
{
    return apply(scenario_set, scenario, key, value);
}

capsync_status capsync_scenario_sweep(capsync_scenario *scenario, const char *key,
                                      const char *values)
{
    return apply(scenario_sweep, scenario, key, values);
}

void capsync_scenario_free(capsync_scenario *scenario)
{
    scenario_free((Scenario *)scenario);
}
