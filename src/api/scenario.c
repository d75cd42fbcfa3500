#include "api/handles.h"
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
    return require(path, "path", error) ? (capsync_scenario *)scenario_load(path, error) : NULL;
}

typedef bool Change(Scenario *, const char *, const char *, Error *);

static capsync_status apply(Change *change, capsync_scenario *scenario, const char *key,
                            const char *text)
{
    Error *error = begin_call();
    return status_of(require(scenario, "scenario", error) && require(key, "key", error) &&
                         require(text, "value", error) &&
                         change((Scenario *)scenario, key, text, error),
                     error);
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
