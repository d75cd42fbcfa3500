#include "study/points.h"

#include "fleet/schedule_check.h"
#include "scenario/value.h"
#include "study/models.h"
#include "theory/onset.h"

void study_indices(const Study *study, size_t index, size_t *indices)
{
    const SweepAxis *axes = study->scenario->axes;
    for (size_t i = study->scenario->axis_count; i-- > 0; index /= axis_extent(&axes[i]))
        indices[i] = index % axes[i].count;
}

size_t study_stride(const Study *study, const SweepAxis *axis)
{
    size_t stride = 1;
    while (++axis < study->scenario->axes + study->scenario->axis_count)
        stride *= axis_extent(axis);
    return stride;
}

bool error_at_point(const Study *study, size_t index, Error *error)
{
    if (study->scenario->axis_count == 0)
        return false;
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
    return WITHIN(error, "at %s", phrase.text);
}

static bool check_waveform(const Settings *settings, Error *error)
{
    Stage stages[MAX_LIST];
    ClockSet clocks = TWO_LEVEL_CLOCKS;
    return !keys_give_stages(settings) ||
           waveform_from_lists(&(Waveform){.stages = stages}, &settings->waveform, "waveform.",
                               &clocks, error);
}

static bool check_keys_agree(const Point *point, Error *error)
{
    const Settings *settings = &point->settings;
    if (!point->job_table && settings->fleet.compute_power <= settings->fleet.comm_power)
        return REFUSE(error, "fleet.compute_power (%s) must be above fleet.comm_power (%s)",
                      format_value(settings->fleet.compute_power, "W").text,
                      format_value(settings->fleet.comm_power, "W").text);
    if (settings->scatter.detune > 0 && isfinite(settings->scatter.timetable))
        return REFUSE(error,
                      "scatter.timetable gives all jobs one period, so it excludes scatter.detune");
    if (settings->start.phases == START_FILE && !(settings->file_columns & HAS_PHASE))
        return REFUSE(error, "start.phases is file, so set a fleet.file with a phase column");
    return check_waveform(settings, error) && check_schedule(settings, point->job_table, error);
}

/* Sets the swept keys, leaving those in relative units in `values`, and describes the fleet. */
static bool place_point(const Study *study, size_t index, Point *point, Quantity *values,
                        Error *error)
{
    const Scenario *scenario = study->scenario;
    size_t indices[MAX_SWEEP_AXES] = {0};
    study_indices(study, index, indices);
    point->settings = study->fixed;
    point->job_table = study->job_table.jobs ? &study->job_table : NULL;
    point->site = &study->site;
    point->background = &study->background;
    point->speeds = &study->speeds;
    point->gain_in_critical = NAN;
    point->override_count = 0;
    for (size_t i = 0; i < study->relative_count; i++)
        values[key_index(study->relative[i])] = scenario_entry(scenario, study->relative[i])->value;
    for (size_t i = 0; i < scenario->axis_count; i++) {
        const Key *key = scenario->axes[i].key;
        const Quantity value = value_plain(key, axis_value(&scenario->axes[i], indices[i]));
        if (key->domain || key->list) {
            point->overrides[point->override_count++] = (Override){.key = key, .value = value};
        } else {
            values[key_index(key)] = value;
            value_store(key, value.number, &point->settings);
        }
    }
    return !point->job_table || job_table_describe(point->job_table, &point->settings.fleet, error);
}

static bool resolve_key(const Study *study, const Key *key, Quantity value, Point *point,
                        Error *error)
{
    Settings *settings = &point->settings;
    if (value.scale == SCALE_CRITICAL) {
        /* Finding Kc is too slow for checking every point, which makes do with a guess. */
        point->gain_in_critical = value.number;
        settings->throttle.gain = 0.3 * value.number;
        return true;
    }
    const bool shapes_axes = key_is_in(key, "run") || key_is_in(key, "record");
    point_store(point, key, value, scenario_entry(study->scenario, key)->items,
                shapes_axes ? study->base_period : settings->fleet.period, settings);
    if (key->type == KEY_NUMBER && isfinite(value.number) &&
        !isfinite(*(const double *)((const char *)settings + key->offset)))
        return REFUSE(error, "%s is too large", key->name);
    return true;
}

static bool resolve_background(Point *point, Error *error)
{
    BackgroundSettings *background = &point->settings.background;
    const double duration = point->settings.run.duration;
    background->mean = background->power;
    if (!background->file)
        return true;
    const double span = point->background->knots[point->background->count - 1].x;
    if (background->start + duration > span * (1 + 1e-9))
        return REFUSE(error,
                      "background.file spans %s, but background.start and run.duration need %s; "
                      "times with no unit are seconds",
                      format_value(span, "s").text,
                      format_value(background->start + duration, "s").text);
    background->mean += background_from_file(point, 0, duration);
    return true;
}

bool study_point(const Study *study, size_t index, Point *point, Error *error)
{
    Quantity values[MAX_KEYS];
    if (!place_point(study, index, point, values, error))
        return false;
    for (size_t i = 0; i < study->relative_count; i++) {
        const Key *key = study->relative[i];
        if ((key->type != KEY_LIST || values[key_index(key)].number > 0) &&
            !resolve_key(study, key, values[key_index(key)], point, error))
            return false;
    }
    for (const Override *each = point->overrides; each < point->overrides + point->override_count;
         each++)
        if (!each->key->domain)
            point_store(point, each->key, each->value, NULL, point->settings.fleet.period,
                        &point->settings);
    /* One domain is the whole fleet, so every model can take its keys as the fleet's own. */
    if (study->site.count == 1)
        point->settings = controller_settings(point, 0);
    return resolve_background(point, error) && check_keys_agree(point, error);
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
    if (!study_point(study, index, point, error) || !models_accept(point, error))
        return error_at_point(study, index, error);
    return true;
}

static bool check_swept_items(const Scenario *scenario, Error *error)
{
    for (size_t i = 0; i < scenario->axis_count; i++) {
        const Key *key = scenario->axes[i].key;
        if (key->list && !check_item_exists(key, scenario_entry(scenario, key), error))
            return false;
    }
    return true;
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
    if (!check_swept_items(study->scenario, error))
        return false;
    study->fixed.file_columns = job_table_columns(&study->job_table);
    if (scenario_continuation(study->scenario) && has_starts_or_stops(&study->job_table))
        return REFUSE(error, "a continuation carries the same jobs on, so fleet.file cannot give "
                             "them a start or a stop");

    Quantity values[MAX_KEYS];
    if (!place_point(study, 0, &study->first, values, error))
        return false;
    study->base_period =
        study->first.job_table ? study->first.settings.fleet.period : study->fixed.fleet.period;
    return true;
}
