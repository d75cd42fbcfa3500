#include "sweep/point.h"

#include "scenario/value.h"
#include "sweep/models.h"
#include "theory/onset.h"

#include <math.h>
#include <string.h>

void study_indices(const Study *study, size_t index, size_t *indices)
{
    for (size_t i = study->scenario->axis_count; i-- > 0; index /= study->scenario->axes[i].count)
        indices[i] = index % study->scenario->axes[i].count;
}

size_t study_stride(const Study *study, const SweepAxis *axis)
{
    size_t stride = 1;
    while (++axis < study->scenario->axes + study->scenario->axis_count)
        stride *= axis->count;
    return stride;
}

Phrase study_describe(const Study *study, size_t index)
{
    size_t indices[MAX_SWEEP_AXES];
    study_indices(study, index, indices);
    Phrase phrase = {""};
    for (size_t i = 0; i < study->scenario->axis_count; i++) {
        const SweepAxis *axis = &study->scenario->axes[i];
        char part[128];
        snprintf(part, sizeof part, "%s=%.60s", axis->key->name,
                 value_text(axis->key, axis_value(axis, indices[i])).text);
        phrase_append(&phrase, part);
    }
    return phrase;
}

/* What one T, or one percent, of a key is. */
static double scale_of(const Study *study, const Point *point, const Key *key, Scale scale)
{
    const Settings *settings = &point->settings;
    if (scale == SCALE_PERIOD) {
        const bool shapes_axes = key_is_in(key, "run") || key_is_in(key, "record");
        return shapes_axes ? study->base_period : settings->fleet.period;
    }
    return key->measure.dimension == WATTS ? fleet_peak_power(point->roster, &settings->fleet)
                                           : settings->run.duration;
}

static bool check_keys_agree(const Point *point, Error *error)
{
    const Settings *settings = &point->settings;
    if (!point->roster && settings->fleet.compute_power <= settings->fleet.comm_power)
        return REFUSE(error, "fleet.compute_power (%s) must be above fleet.comm_power (%s)",
                      label_value(settings->fleet.compute_power, "W").text,
                      label_value(settings->fleet.comm_power, "W").text);
    if (settings->scatter.detune > 0 && isfinite(settings->scatter.timetable))
        return REFUSE(error,
                      "scatter.timetable gives all jobs one period, so it excludes scatter.detune");
    if (settings->start.phases == START_FILE && !(settings->file_columns & HAS_PHASE))
        return REFUSE(error, "start.phases is file, so set a fleet.file with a phase column");
    return true;
}

/* Sets the swept keys, leaving those in relative units in `values`, and describes the fleet. */
static bool place_point(const Study *study, size_t index, Point *point, Quantity *values,
                        Error *error)
{
    const Scenario *scenario = study->scenario;
    size_t indices[MAX_SWEEP_AXES];
    study_indices(study, index, indices);
    *point = (Point){study->fixed, study->roster.jobs ? &study->roster : NULL, NAN};
    for (size_t i = 0; i < study->relative_count; i++)
        values[key_index(study->relative[i])] =
            scenario->entries[key_index(study->relative[i])].value;
    for (size_t i = 0; i < scenario->axis_count; i++) {
        const Key *key = scenario->axes[i].key;
        values[key_index(key)] = value_plain(key, axis_value(&scenario->axes[i], indices[i]));
        value_store(key, values[key_index(key)].number, &point->settings);
    }
    return !point->roster || roster_describe(point->roster, &point->settings.fleet, error);
}

static void resolve_list(const Study *study, const Key *key, Point *point)
{
    const Quantity *items = study->scenario->entries[key_index(key)].items;
    NumberList *list = (NumberList *)((char *)&point->settings + key->offset);
    for (size_t i = 0; i < list->count; i++)
        list->values[i] =
            items[i].number *
            (items[i].scale == SCALE_SI ? 1 : scale_of(study, point, key, items[i].scale));
}

bool study_point(const Study *study, size_t index, Point *point, Error *error)
{
    Quantity values[MAX_KEYS];
    if (!place_point(study, index, point, values, error))
        return false;
    for (size_t i = 0; i < study->relative_count; i++) {
        const Key *key = study->relative[i];
        const Quantity value = values[key_index(key)];
        if (key->type == KEY_LIST) {
            resolve_list(study, key, point);
            continue;
        }
        if (value.scale == SCALE_CRITICAL) {
            /* Finding Kc is too slow for the survey of every point, which makes do with a guess. */
            point->gain_in_critical = value.number;
            point->settings.throttle.gain = 0.3 * value.number;
            continue;
        }
        const double si = value.number * scale_of(study, point, key, value.scale) /
                          (value.scale == SCALE_PERCENT ? 100 : 1);
        if (isinf(si) && isfinite(value.number))
            return REFUSE(error, "%s is too large", key->name);
        value_store(key, si, &point->settings);
    }
    return check_keys_agree(point, error);
}

static bool models_accept(const Point *point, Error *error)
{
    for (size_t model = 0; model < MODEL_COUNT; model++)
        if (applies(point, model) && models[model]->check && !models[model]->check(point, error))
            return false;
    return true;
}

bool resolve_gain(Point *point, const Context *context, Error *error)
{
    if (isnan(point->gain_in_critical))
        return true;
    double critical;
    if (!onset_critical_gain(point, context, &critical, error))
        return false;
    if (isinf(critical))
        return REFUSE(error, "throttle.gain is in Kc, but no gain makes this fleet unstable; is "
                             "the cap above its mean power, or the throttle at its limit?");
    point->settings.throttle.gain = point->gain_in_critical * critical;
    return models_accept(point, error);
}

bool check_point(const Study *study, size_t index, Point *point, Error *error)
{
    const bool ok = study_point(study, index, point, error) && models_accept(point, error);
    if (!ok && study->scenario->axis_count > 0)
        error_prefix(error, "at %s", study_describe(study, index).text);
    return ok;
}

bool prepare_points(Study *study, Error *error)
{
    for (const Key *key = keys; key < keys + key_count; key++) {
        const SweepAxis *axis = scenario_axis(study->scenario, key);
        const Quantity value = study->scenario->entries[key_index(key)].value;
        value_store(key, value.number, &study->fixed);
        if (key->type == KEY_LIST ||
            value_plain(key, axis ? axis_value(axis, 0) : value).scale != SCALE_SI)
            study->relative[study->relative_count++] = key;
    }
    study->fixed.file_columns = roster_columns(&study->roster);

    Quantity values[MAX_KEYS];
    if (!place_point(study, 0, &study->first, values, error))
        return false;
    study->base_period =
        study->first.roster ? study->first.settings.fleet.period : study->fixed.fleet.period;
    return check_point(study, 0, &study->first, error);
}
