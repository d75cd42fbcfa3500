#include "study/validate.h"

#include "study/ignored.h"
#include "study/models.h"
#include "study/points.h"

Cost study_cost(const Study *study, const Point *point)
{
    Cost total = {.seconds = 0, .bytes = 0};
    for (size_t model = 0; model < MODEL_COUNT; model++)
        if (applies(point, model)) {
            const Cost cost = models[model]->cost(point);
            total.seconds += cost.seconds;
            total.bytes = greater(total.bytes, cost.bytes);
        }
    if (!isnan(point->gain_in_critical))
        total.seconds += models[MODEL_ONSET]->cost(point).seconds / 2;
    /* A continuation's record and state are held by the worker, the output and the checkpoint. */
    const double record = (double)study->layout.record_length * sizeof(double);
    const double state = (double)point->settings.fleet.jobs * sizeof(double);
    total.bytes += study_task_points(study) > 1 ? 4 * record + 7 * state : record;
    return total;
}

/* The keys that no point has used so far, and the models that have applied to none. */
typedef struct {
    const Key **keys;
    size_t count;
    unsigned models;
} Unused;

/* Whether a controller takes its value from that key, and not from one that stands in for it. */
static bool reaches(const Study *study, const Key *key, size_t controller)
{
    if (study->site.count == 0)
        return true;
    const DomainRow *row = study->site.domains[controller].row;
    const Key *own = domain_key_for(row, key);
    return key->domain ? key->domain == row->name : !own || !scenario_states(study->scenario, own);
}

static void note_use(Study *study, const Point *point, Unused *unused)
{
    for (size_t model = 0; unused->models && model < MODEL_COUNT; model++)
        if (applies(point, model))
            unused->models &= ~(1U << model);
    for (size_t at = 0; at < point_controllers(point); at = next_unlike_controller(point, at)) {
        const Settings settings = controller_settings(point, at);
        for (size_t i = unused->count; i-- > 0;) {
            const Key *key = unused->keys[i];
            if (!reaches(study, key, at) || key_unused_reason(key, &settings))
                continue;
            study->in_use[scenario_key_index(study->scenario, key)] = true;
            unused->keys[i] = unused->keys[--unused->count];
        }
    }
}

static bool validate_point(Study *study, size_t index, double memory, Unused *unused, Cost *cost,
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
              "one point needs %s of memory, and %s is available; make it smaller, or record less",
              format_bytes(cost->bytes).text, format_bytes(memory).text);
    return error_at_point(study, index, error);
}

static bool validate_points(Study *study, double memory, Unused *unused, Error *error)
{
    for (size_t i = 0; i < scenario_key_count(study->scenario); i++) {
        const Key *key = scenario_key(study->scenario, i);
        if (key->models & study->fixed.models &&
            (!key->domain || scenario_states(study->scenario, key)))
            unused->keys[unused->count++] = key;
    }
    /* Sweeps tend to end at their largest values, so the last point finds most faults at once. */
    Cost cost;
    if (!validate_point(study, study->points - 1, memory, unused, &cost, error))
        return false;
    study->seconds = cost.seconds;
    for (size_t index = 0; index + 1 < study->points; index++) {
        if (!validate_point(study, index, memory, unused, &cost, error))
            return false;
        study->seconds += cost.seconds;
    }
    return true;
}

/* In a sweep, a point with no critical gain fails alone, and cautions stand in for advice. */
static bool warn_of_only_point(Study *study, Error *error)
{
    Point only = study->first;
    if (!resolve_gain(&only, &(Context){.threads = 1}, error))
        return false;
    for (size_t model = 0; model < MODEL_COUNT; model++)
        if (applies(&only, model) && models[model]->warn &&
            !models[model]->warn(&only, &study->warnings, error))
            return false;
    return true;
}

bool study_validate(Study *study, double memory, Error *error)
{
    study->memory = memory;
    const size_t key_total = scenario_key_count(study->scenario);
    Unused unused = {.keys = calloc(key_total, sizeof(const Key *)), .models = study->fixed.models};
    study->in_use = calloc(key_total, sizeof(bool));
    bool ok = (unused.keys && study->in_use) || OUT_OF_MEMORY(error);
    if (ok)
        ok = validate_points(study, memory, &unused, error);
    free(unused.keys);
    if (!ok)
        return false;
    for (size_t model = 0; model < MODEL_COUNT; model++)
        if (unused.models & 1U << model)
            return REFUSE(error, "the %s model does not apply: %s", models[model]->name,
                          why_inapplicable(model, &study->first));
    warn_of_ignored_input(study);
    if (study->points > 1 || isinf(memory))
        return true;
    return warn_of_only_point(study, error);
}
