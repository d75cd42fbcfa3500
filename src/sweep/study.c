#include "sweep/study.h"

#include "scenario/value.h"
#include "sweep/arrange.h"
#include "sweep/point.h"

#include <math.h>
#include <stdlib.h>

static bool count_points(Study *study, Error *error)
{
    double points = 1;
    for (size_t i = 0; i < study->scenario->axis_count; i++)
        points *= (double)study->scenario->axes[i].count;
    if (points > MAX_POINTS)
        return REFUSE(error, "the sweep is too large: it has %.4g points, and the limit is %d",
                      points, MAX_POINTS);
    study->points = (size_t)points;
    return true;
}

static bool read_inputs(Study *study, Error *error)
{
    const Entry *file = ENTRY(study->scenario, fleet.file);
    return scenario_read_inputs(study->scenario, error) &&
           (!file->contents ||
            roster_parse(&study->roster, file->contents, file->path, &study->warnings, error));
}

static void default_to(Entry *entry, double value)
{
    if (!entry->given)
        entry->value.number = value;
}

/* The defaults that depend on other keys. */
static bool settle_defaults(Study *study, Error *error)
{
    Scenario *scenario = study->scenario;
    const bool has_cap = scenario_has_cap(scenario);
    const Entry *law = ENTRY(scenario, throttle.law);
    const SweepAxis *laws = scenario_axis(scenario, KEY(throttle.law));
    const bool needs_cap = laws ? laws->count > 1 || axis_value(laws, 0).number == LAW_CAP
                                : law->given && law->value.number == LAW_CAP;
    if (needs_cap && !has_cap)
        return REFUSE(error, "throttle.law is cap, so set a throttle.cap");
    default_to(ENTRY(scenario, throttle.law), has_cap ? LAW_CAP : LAW_LINEAR);
    default_to(ENTRY(scenario, start.phases),
               study->roster.columns[COLUMN_PHASE] ? START_FILE : START_RANDOM);
    default_to(ENTRY(scenario, record.series), scenario->axis_count == 0);

    const bool has_delay = scenario_states(scenario, KEY(throttle.delay));
    const bool has_exponent = scenario_states(scenario, KEY(throttle.power_exponent));
    if (has_cap && !(has_delay && has_exponent))
        return REFUSE(error,
                      "with a throttle.cap, state %s%s%s too: the defaults describe the paper's "
                      "model, and would mislead about a real cap",
                      has_delay ? "" : "throttle.delay", has_delay || has_exponent ? "" : " and ",
                      has_exponent ? ""
                                   : "throttle.power_exponent (0 if throttling does not lower "
                                     "the power drawn)");
    return true;
}

Study *study_open(Scenario *scenario, Error *error)
{
    Study *study = scenario ? calloc(1, sizeof *study) : NULL;
    if (!study) {
        scenario_free(scenario);
        (void)OUT_OF_MEMORY(error);
        return NULL;
    }
    study->scenario = scenario;
    if (count_points(study, error) && read_inputs(study, error) && settle_defaults(study, error) &&
        prepare_points(study, error) && arrange_layout(study, error))
        return study;
    study_free(study);
    return NULL;
}

void study_free(Study *study)
{
    if (!study)
        return;
    scenario_free(study->scenario);
    roster_free(&study->roster);
    warnings_free(&study->warnings);
    free(study);
}

void study_drop_inputs(Study *study)
{
    for (size_t i = 0; i < key_count; i++) {
        free(study->scenario->entries[i].contents);
        study->scenario->entries[i].contents = NULL;
    }
}
