/* Looks at every point of a study before any is solved. */
#include "base/machine.h"
#include "sweep/models.h"
#include "sweep/point.h"
#include "sweep/task.h"

#include <math.h>

Cost study_cost(const Study *study, const Point *point)
{
    Cost total = {0, 0};
    for (size_t model = 0; model < MODEL_COUNT; model++)
        if (applies(point, model)) {
            const Cost cost = models[model]->cost(point);
            total = (Cost){total.seconds + cost.seconds, greater(total.bytes, cost.bytes)};
        }
    if (!isnan(point->gain_in_critical))
        total.seconds += models[MODEL_ONSET]->cost(point).seconds / 2;
    total.bytes +=
        (double)study_task_points(study) * (double)study->layout.record_length * sizeof(double);
    return total;
}

/* The keys that no point has used so far, and the models that have applied to none. */
typedef struct {
    const Key *keys[MAX_KEYS];
    size_t count;
    unsigned models;
} Unused;

static void note_use(Study *study, const Point *point, Unused *unused)
{
    for (size_t model = 0; unused->models && model < MODEL_COUNT; model++)
        if (applies(point, model))
            unused->models &= ~(1U << model);
    for (size_t i = unused->count; i-- > 0;) {
        const Key *key = unused->keys[i];
        if (key->idle && key->idle(&point->settings))
            continue;
        study->scenario->entries[key_index(key)].in_use = true;
        unused->keys[i] = unused->keys[--unused->count];
    }
}

static bool survey_point(Study *study, size_t index, double memory, Unused *unused, Cost *cost,
                         Error *error)
{
    Point point;
    if (!check_point(study, index, &point, error))
        return false;
    note_use(study, &point, unused);
    *cost = study_cost(study, &point);
    study->peak_bytes = greater(study->peak_bytes, cost->bytes);
    if (cost->bytes <= memory)
        return true;
    error_set(error, FAULT_INPUT,
              "one point needs %s of memory, and %s is available; lower fleet.jobs, or record less",
              label_bytes(cost->bytes).text, label_bytes(memory).text);
    return study->points > 1 && WITHIN(error, "at %s", study_describe(study, index).text);
}

static void warn_of_ignored_keys(Study *study)
{
    for (const Key *key = keys; key < keys + key_count; key++) {
        const Entry *entry = &study->scenario->entries[key_index(key)];
        const bool swept = scenario_axis(study->scenario, key);
        const char *reason = NULL;
        if (!(key->models & study->fixed.models))
            reason = "none of the models reads it";
        else if (!entry->in_use)
            reason = key->idle(&study->first.settings);
        else if (entry->origin && !scenario_uses_entry(study->scenario, key) &&
                 scenario_axis(study->scenario, key)->from_file)
            reason = "it is swept";
        if (reason && (entry->given || swept) && !key->hidden)
            warnings_add(&study->warnings, "%s%s%s is ignored: %s",
                         entry->origin ? entry->origin : "", entry->origin ? ": " : "", key->name,
                         reason);
    }
    if (study->fixed.throttle.law == LAW_LINEAR && ENTRY(study->scenario, throttle.cap)->given &&
        !scenario_axis(study->scenario, KEY(throttle.law)) && study->fixed.throttle.cap < INFINITY)
        warnings_add(
            &study->warnings,
            "throttle.law is linear, so throttle.cap is measured against but not enforced");
}

bool study_survey(Study *study, bool to_be_solved, Error *error)
{
    const double memory = to_be_solved ? machine_memory() : INFINITY;
    Unused unused = {.models = study->fixed.models};
    for (const Key *key = keys; key < keys + key_count; key++)
        if (key->models & study->fixed.models)
            unused.keys[unused.count++] = key;

    /* Sweeps tend to end at their largest values, so the last point finds most faults at once. */
    Cost cost;
    if (!survey_point(study, study->points - 1, memory, &unused, &cost, error))
        return false;
    study->seconds = cost.seconds;
    for (size_t index = 0; index + 1 < study->points; index++) {
        if (!survey_point(study, index, memory, &unused, &cost, error))
            return false;
        study->seconds += cost.seconds;
    }
    for (size_t model = 0; model < MODEL_COUNT; model++)
        if (unused.models & 1U << model)
            return REFUSE(error, "the %s model does not apply: %s", models[model]->name,
                          objection_of(model, &study->first));
    warn_of_ignored_keys(study);
    /* In a sweep, a point with no critical gain fails alone. */
    Point only = study->first;
    return study->points > 1 || resolve_gain(&only, &(Context){.threads = 1}, error);
}
