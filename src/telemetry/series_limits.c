#include "telemetry/series_limits.h"

#include "signal/rule_meters.h"

/* The greatest rise within a window, or with a sign of -1 the greatest fall. A window may span a
   gap, as the readings on both sides are real. `lows` is room for a queue of every sample, which
   holds those that may yet be a window's lowest. */
static double greatest_rise(const Series *series, double window, double sign, Knot *lows)
{
    double rise = NAN;
    size_t first = 0, end = 0;
    for (size_t i = 0; i < series->count; i++) {
        const Knot sample = {series->samples[i].x, sign * series->samples[i].y};
        while (first < end && sample.x - lows[first].x > window + TIME_SLACK * series->interval)
            first++;
        if (first < end)
            rise = fmax(rise, greater(sample.y - lows[first].y, 0));
        while (first < end && lows[end - 1].y >= sample.y)
            end--;
        lows[end++] = sample;
    }
    return rise;
}

/* The power changes from one side of a gap to the other, so it changes by at least this much
   within some `time` there. */
static double least_change_in_gaps(const Series *series, double time)
{
    double change = 0;
    for (size_t i = 1; i < series->count; i++) {
        const double step = fabs(series->samples[i].y - series->samples[i - 1].y);
        if (series_step(series, i) > series->gap)
            change = greater(change, step / ceil(series_step(series, i) / time));
    }
    return change;
}

/* The power is linear between readings, so the fastest change starts or ends at one. */
static double greatest_ramp(const Series *series, double time)
{
    double change = NAN;
    for (size_t i = 0, before = 0, after = 0; i < series->count; i++) {
        const Knot sample = series->samples[i];
        change = fmax(change, fabs(sample.y - series_at(series, sample.x - time, &before)));
        change = fmax(change, fabs(sample.y - series_at(series, sample.x + time, &after)));
    }
    return isnan(change) ? NAN : greater(change, least_change_in_gaps(series, time)) / time;
}

bool measure_changes(const Series *series, const LimitSettings *limits, LimitMeasures *measures)
{
    if (isfinite(limits->ramp_time))
        measures->ramp = greatest_ramp(series, limits->ramp_time);
    const double window = limits->window;
    if (isinf(window))
        return true;
    Knot *queue = malloc((series->count + 1) * sizeof *queue);
    if (!queue)
        return false;
    const double swing =
        fmax(greatest_rise(series, window, 1, queue), greatest_rise(series, window, -1, queue));
    measures->swing = isnan(swing) ? NAN : greater(swing, least_change_in_gaps(series, window));
    free(queue);
    return true;
}

/* No window spans a gap, so a rule can be called kept only if most of the log lies in stretches
   that hold one. */
static bool stretches_cover(const Series *series, const RuleSettings *rule)
{
    double covered = 0;
    for (Series stretch = {0}; series_next_stretch(series, &stretch);)
        if (series_span(&stretch) >= rule->window)
            covered += series_duration(&stretch);
    return covered >= MIN_COVERAGE * series_duration(series);
}

static void meter_stretch(RuleMeters *meters, const Series *stretch)
{
    size_t cursor = 0;
    for (size_t k = 0; k < series_even_steps(stretch, meters->interval); k++)
        rule_meters_add(meters, series_nearest(stretch, (double)k * meters->interval, &cursor),
                        true);
    rule_meters_add(meters, NAN, true);
}

/* Filters and spectra need even steps, and start afresh after a gap. A rule with no band takes the
   readings as they are. */
bool measure_rules(const Series *series, const LimitSettings *limits, bool is_averaged,
                   LimitMeasures *measures)
{
    if (series->interval == 0)
        return true;
    RuleMeters meters;
    bool ok = rule_meters_init(&meters, limits, series_even_step(series), is_averaged);
    for (Series stretch = {0}; ok && meters.count > 0 && series_next_stretch(series, &stretch);)
        meter_stretch(&meters, &stretch);
    if (ok)
        rule_meters_read(&meters, 1, measures);
    rule_meters_free(&meters);
    for (size_t i = 0; ok && i < MAX_RULES; i++) {
        const RuleSettings *rule = &limits->rules[i];
        if (!rule_is_set(rule))
            continue;
        if (rule->band.count > 0) {
            if (!stretches_cover(series, rule) && measures->rules[i] <= rule->max)
                measures->rules[i] = NAN;
            continue;
        }
        const LimitSettings plain = plain_limits_of(rule);
        LimitMeasures changes = no_measures();
        ok = measure_changes(series, &plain, &changes);
        measures->rules[i] = plain_measure_of(rule, changes);
    }
    return ok;
}
