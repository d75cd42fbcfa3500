#include "telemetry/total_power.h"

#include "model/point.h"
#include "signal/running_stats.h"
#include "signal/welch.h"

enum { MIN_SEGMENT = 16 };
#define MAX_ABSENT 0.05 /* of the mean power */

typedef struct {
    double span, interval, period, peak;
    size_t readings;
    bool has_times;
} LogExtent;

static LogExtent extent_of(const Devices *devices, const LoggedJobs *jobs)
{
    LogExtent extent = {.has_times = true};
    for (const Device *device = devices->items; device < devices->items + devices->count;
         device++) {
        extent.span = greater(extent.span, series_end(&device->series));
        extent.interval = fmax(extent.interval, device->series.interval);
        extent.readings = max_size(extent.readings, device->series.count);
        extent.peak += device->gpus * fmax(device->cycle.high, device->mean_power);
        extent.has_times &= device->log->has_times;
    }
    double swing = 0, rate = 0;
    for (const LoggedJob *job = jobs->items; job < jobs->items + jobs->count; job++)
        if (has_cycle(&job->cycle)) {
            swing += cycle_swing(&job->cycle);
            rate += cycle_swing(&job->cycle) / job->cycle.period;
        }
    extent.period = swing > 0 ? swing / rate : MIN_SEGMENT * extent.interval;
    return extent;
}

/* T is the jobs' mean period, and a percentage is of their power with all computing. */
static void resolve_keys(TotalPower *total, const Scenario *scenario, LogExtent extent)
{
    Point point = {.settings.fleet = {.jobs = 1, .compute_power = extent.peak}};
    for (const Key *key = keys; key < keys + key_count; key++)
        if (key_is_in(key, "limits") || key_is_in(key, "record"))
            point_store(&point, key, scenario_entry(scenario, key)->value,
                        scenario_entry(scenario, key)->items, extent.period, &point.settings);
    RecordSettings *record = &point.settings.record;
    LimitSettings *limits = &point.settings.limits;
    if (!ENTRY(scenario, record.power_interval)->given)
        record->power_interval = extent.interval;
    /* Logs that lie far apart would otherwise be nearly all gap. */
    const double finest = extent.span / (SPARE_POINTS + 8 * (double)extent.readings);
    record->power_interval = greater(record->power_interval, finest);
    record->interval = greater(record->interval, greater(record->power_interval, 4 * finest));
    if (!ENTRY(scenario, record.segment)->given && limits->band.count > 0)
        record->segment = greater(record->segment, 4 / limits->band.values[0]);
    /* The usual swing and ramp are measured with no limit on them too, if the log allows. */
    const double usual[] = {5, 1}, bounds[] = {limits->swing, limits->ramp};
    double *times[] = {&limits->window, &limits->ramp_time};
    for (size_t i = 0; i < COUNT_OF(usual); i++) {
        const bool log_allows = record->power_interval <= usual[i] && extent.span > 3 * usual[i];
        if (isinf(*times[i]) && (isfinite(bounds[i]) || log_allows))
            *times[i] = usual[i];
    }
    total->record = *record;
    total->limits = *limits;
}

/* A few devices that are missing count as their means. With more, the total is unknown: it would
   seem to swing. */
static void sum_power(TotalPower *total, const Devices *devices, double *absent)
{
    double sum_of_means = 0;
    for (const Device *device = devices->items; device < devices->items + devices->count;
         device++) {
        const double mean = device->gpus * device->mean_power;
        sum_of_means += mean;
        for (size_t i = 0, cursor = 0; i < total->times.count; i++) {
            const double power = series_at(&device->series, uniform_at(total->times, i), &cursor);
            total->series[i] += isnan(power) ? mean : device->gpus * power;
            absent[i] += isnan(power) ? mean : 0;
        }
    }
    for (size_t i = 0; i < total->times.count; i++)
        if (absent[i] > MAX_ABSENT * sum_of_means)
            total->series[i] = NAN;
}

/* Returns the most samples that come with no gap. */
static size_t take_statistics(TotalPower *total, LimitTracker *tracker)
{
    RunningStats stats = {0};
    size_t unbroken = 0, longest = 0;
    for (size_t i = 0; i < total->times.count; i++) {
        const double power = total->series[i];
        limit_tracker_add(tracker, power);
        unbroken = isnan(power) ? 0 : unbroken + 1;
        longest = max_size(longest, unbroken);
        if (isnan(power))
            continue;
        running_stats_add(&stats, power, 1);
        total->peak = fmax(total->peak, power);
    }
    total->mean = stats.weight > 0 ? stats.mean : NAN;
    total->std = stats.weight > 0 ? running_stats_std(&stats) : NAN;
    total->measures = limit_tracker_read(tracker);
    return longest;
}

/* False if memory is short. */
static bool take_spectrum(TotalPower *total, size_t longest)
{
    if (longest < MIN_SEGMENT)
        return true;
    const double step = total->times.step, *band = total->limits.band.values;
    const size_t size =
        (size_t)clamp(round(total->record.segment / step), MIN_SEGMENT, (double)longest);
    const double width = 1 / ((double)size * step);
    total->frequencies = (UniformAxis){.step = width, .count = welch_bins(size)};
    total->density = malloc(total->frequencies.count * sizeof *total->density);
    if (!total->density)
        return false;
    Welch *welch = welch_new(size, size, step);
    if (!welch)
        return false;
    for (size_t i = 0; i < total->times.count; i++)
        welch_add(welch, total->series[i]);
    const double *density = welch_finish(welch);
    double variance = 0;
    for (size_t k = 0; k < total->frequencies.count; k++) {
        const double centre = (double)k * width;
        const double overlap =
            lesser(centre + width / 2, band[1]) - greater(centre - width / 2, band[0]);
        total->density[k] = density[k];
        variance += density[k] * greater(overlap, 0);
    }
    if (total->limits.band.count > 0 && (band[0] == 0 || band[0] >= 2 * width))
        total->measures.band_rms = sqrt(variance);
    welch_free(welch);
    return true;
}

bool measure_total_power(TotalPower *total, const Devices *devices, const LoggedJobs *jobs,
                         const Scenario *scenario, Error *error)
{
    *total = (TotalPower){.mean = NAN, .std = NAN, .peak = NAN, .measures = {NAN, NAN, NAN}};
    const LogExtent extent = extent_of(devices, jobs);
    resolve_keys(total, scenario, extent);
    const double step = total->record.power_interval;
    if (!extent.has_times || extent.interval == 0)
        return true;
    if (!limits_check(&total->limits, greater(step, extent.interval), extent.span,
                      "the logs are too coarse for that", error))
        return false;
    total->times = (UniformAxis){.step = step, .count = (size_t)(extent.span / step) + 1};
    total->series = calloc(total->times.count, sizeof *total->series);
    double *absent = calloc(total->times.count, sizeof *absent);
    LimitTracker *tracker = limit_tracker_new(&total->limits, step);
    bool ok = total->series && absent && tracker;
    if (ok) {
        sum_power(total, devices, absent);
        ok = take_spectrum(total, take_statistics(total, tracker));
    }
    free(absent);
    limit_tracker_free(tracker);
    if (!ok)
        return OUT_OF_MEMORY(error);
    return true;
}
