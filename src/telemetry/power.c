/* The fleet's total power: its series, spectrum and grid-limit measures. */
#include "model/point.h"
#include "signal/welch.h"
#include "telemetry/analysis.h"

#include <stdlib.h>

typedef struct {
    double span, interval, period, peak;
    size_t readings;
} Extent;

static Extent extent_of(const Analysis *analysis)
{
    Extent extent = {0};
    for (size_t i = 0; i < analysis->devices.count; i++) {
        const Series *series = &analysis->devices.items[i].series;
        const Reading *reading = &analysis->readings[i];
        extent.span = greater(extent.span, series->samples[series->count - 1].x);
        extent.interval = fmax(extent.interval, series->interval);
        extent.readings = max_size(extent.readings, series->count);
        extent.peak += device_scale(analysis, i) * fmax(reading->cycle.high, reading->mean_power);
    }
    double swing = 0, rate = 0;
    for (const Job *job = analysis->jobs; job < analysis->jobs + analysis->job_count; job++)
        if (!isnan(job->cycle.period)) {
            swing += job->cycle.high - job->cycle.low;
            rate += (job->cycle.high - job->cycle.low) / job->cycle.period;
        }
    extent.period = swing > 0 ? swing / rate : 16 * extent.interval;
    return extent;
}

/* T is the jobs' mean period, and a percentage is of their power with all computing. */
static Settings resolve_keys(const Scenario *scenario, Extent extent)
{
    Point point = {.settings.fleet = {.jobs = 1, .compute_power = extent.peak}};
    Settings *settings = &point.settings;
    for (const Key *key = keys; key < keys + key_count; key++)
        if (key_is_in(key, "limits") || key_is_in(key, "record"))
            point_store(&point, key, scenario_entry(scenario, key)->value,
                        scenario_entry(scenario, key)->items, extent.period, settings);
    RecordSettings *record = &settings->record;
    if (!ENTRY(scenario, record.power_interval)->given)
        record->power_interval = extent.interval;
    /* Logs that lie far apart would otherwise be nearly all gap. */
    const double finest = extent.span / (1e6 + 8 * (double)extent.readings);
    record->power_interval = greater(record->power_interval, finest);
    record->interval = greater(record->interval, greater(record->power_interval, 4 * finest));
    if (!ENTRY(scenario, record.segment)->given && settings->limits.band.count > 0)
        record->segment = greater(record->segment, 4 / settings->limits.band.values[0]);
    /* The usual swing and ramp are measured with no limit on them too, if the log allows. */
    const double spans[] = {5, 1}, limits[] = {settings->limits.swing, settings->limits.ramp};
    double *times[] = {&settings->limits.window, &settings->limits.ramp_time};
    for (size_t i = 0; i < COUNT_OF(spans); i++)
        if (isinf(*times[i]) && (isfinite(limits[i]) || (record->power_interval <= spans[i] &&
                                                         extent.span > 3 * spans[i])))
            *times[i] = spans[i];
    return *settings;
}

/* A few devices that are missing count as their means. With more, the total is unknown: it would
   seem to swing. */
static bool sum_power(const Analysis *analysis, Totality *fleet)
{
    const size_t count = fleet->power_times.count;
    double *absent = calloc(count, sizeof *absent), total = 0;
    fleet->power = calloc(count, sizeof *fleet->power);
    const bool ok = absent && fleet->power;
    for (size_t k = 0; ok && k < analysis->devices.count; k++) {
        const double scale = device_scale(analysis, k),
                     mean = scale * analysis->readings[k].mean_power;
        total += mean;
        for (size_t i = 0, cursor = 0; i < count; i++) {
            const double power = series_at(&analysis->devices.items[k].series,
                                           tick_time(fleet->power_times, i), &cursor);
            fleet->power[i] += isnan(power) ? mean : scale * power;
            absent[i] += isnan(power) ? mean : 0;
        }
    }
    for (size_t i = 0; ok && i < count; i++)
        if (absent[i] > 0.05 * total)
            fleet->power[i] = NAN;
    free(absent);
    return ok;
}

/* Returns the most samples that come with no gap. */
static size_t take_statistics(Totality *fleet, LimitTracker *watch)
{
    double known = 0, mean = 0, squares = 0;
    size_t unbroken = 0, longest = 0;
    for (size_t i = 0; i < fleet->power_times.count; i++) {
        const double power = fleet->power[i], surprise = power - mean;
        limit_tracker_add(watch, power);
        unbroken = isnan(power) ? 0 : unbroken + 1;
        longest = max_size(longest, unbroken);
        if (isnan(power))
            continue;
        mean += surprise / ++known;
        squares += surprise * (power - mean);
        fleet->power_peak = fmax(fleet->power_peak, power);
    }
    fleet->power_mean = known > 0 ? mean : NAN;
    fleet->power_std = known > 0 ? sqrt(squares / known) : NAN;
    fleet->measures = limit_tracker_read(watch);
    return longest;
}

static bool take_spectrum(Totality *fleet, size_t longest)
{
    const double step = fleet->power_times.step, *band = fleet->settings.limits.band.values;
    const size_t size =
        (size_t)lesser(greater(round(fleet->settings.record.segment / step), 16), (double)longest);
    if (size < 16)
        return true;
    Welch *welch = welch_new(size, size, step);
    fleet->frequencies = welch_bins(size);
    fleet->frequency_step = 1 / ((double)size * step);
    fleet->density = welch ? malloc(fleet->frequencies * sizeof *fleet->density) : NULL;
    for (size_t i = 0; fleet->density && i < fleet->power_times.count; i++)
        welch_add(welch, fleet->power[i]);
    const double *density = fleet->density ? welch_finish(welch) : NULL;
    double variance = 0;
    for (size_t k = 0; density && k < fleet->frequencies; k++) {
        const double centre = (double)k * fleet->frequency_step, half = fleet->frequency_step / 2;
        fleet->density[k] = density[k];
        variance += density[k] *
                    greater(lesser(centre + half, band[1]) - greater(centre - half, band[0]), 0);
    }
    if (fleet->settings.limits.band.count > 0 &&
        (band[0] == 0 || band[0] >= 2 * fleet->frequency_step))
        fleet->measures.band_rms = sqrt(variance);
    welch_free(welch);
    return density != NULL;
}

bool measure_power(Analysis *analysis, const Scenario *scenario, Error *error)
{
    Totality *fleet = &analysis->fleet;
    const Extent extent = extent_of(analysis);
    *fleet = (Totality){.power_mean = NAN,
                        .power_std = NAN,
                        .power_peak = NAN,
                        .measures = {NAN, NAN, NAN},
                        .order_floor = NAN,
                        .amplification = NAN};
    fleet->settings = resolve_keys(scenario, extent);
    const double step = fleet->settings.record.power_interval;
    if (!analysis->has_times || extent.interval == 0)
        return true;
    if (!limits_check(&fleet->settings.limits, greater(step, extent.interval), extent.span,
                      "the logs are too coarse for that", error))
        return false;
    fleet->power_times = (Ticking){0, step, (size_t)(extent.span / step) + 1};
    LimitTracker *watch = limit_tracker_new(&fleet->settings.limits, step);
    const bool ok =
        watch && sum_power(analysis, fleet) && take_spectrum(fleet, take_statistics(fleet, watch));
    limit_tracker_free(watch);
    return ok || OUT_OF_MEMORY(error);
}
