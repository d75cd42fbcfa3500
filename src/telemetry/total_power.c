#include "telemetry/total_power.h"

#include "model/point.h"
#include "signal/running_stats.h"
#include "telemetry/sum.h"

#define MIN_PRESENCE 0.95 /* of the mean power, for the total to be known */
#define TIME_SLACK 0.25   /* intervals, by which a logger's times may miss a window's edge */

typedef struct {
    double span, interval, period, peak;
    bool has_times;
} LogExtent;

static LogExtent extent_of(const Devices *devices, const LoggedJobs *jobs)
{
    LogExtent extent = {.has_times = true};
    for (const Device *device = devices->items; device < devices->items + devices->count;
         device++) {
        extent.span = greater(extent.span, series_end(&device->series));
        extent.interval = fmax(extent.interval, device->series.interval);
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
        record->power_interval = 0;
    record->power_interval = greater(record->power_interval, extent.interval);
    record->interval = greater(record->interval, record->power_interval);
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
   seem to swing. False if memory is short. */
static bool sum_fleet(TotalPower *total, const Devices *devices)
{
    Device **all = devices_list(devices);
    if (!all)
        return false;
    DeviceSum sum;
    const bool ok = sum_devices(all, devices->count, &sum);
    Series *known = &total->series;
    *known = (Series){.samples = sum.series.samples};
    double logged = 0, counted = 0;
    for (size_t i = 0; ok && i < sum.series.count; i++) {
        logged += sum.presence[i];
        if (sum.presence[i] < MIN_PRESENCE)
            continue;
        counted += sum.presence[i];
        known->samples[known->count++] = sum.series.samples[i];
    }
    total->coverage = counted / logged;
    series_measure(known, sum.series.gap);
    if (known->interval == 0 || known->interval > sum.series.gap)
        known->interval = sum.series.interval;
    free(sum.presence);
    free(all);
    return ok;
}

/* Adds the mean over each whole interval of a stretch. False if memory is short. */
static bool average_stretch(const Series *stretch, Series *means)
{
    const double step = means->interval, slack = TIME_SLACK * stretch->interval;
    const double start = series_hold(stretch, 0).from;
    const double end = series_hold(stretch, stretch->count - 1).until;
    for (size_t k = 0, i = 0; start + (double)(k + 1) * step <= end + slack; k++) {
        const double from = start + (double)k * step, until = lesser(from + step, end);
        double energy = 0;
        for (; i < stretch->count; i++) {
            const TimeSpan hold = series_hold(stretch, i);
            const double overlap = lesser(hold.until, until) - greater(hold.from, from);
            energy += stretch->samples[i].y * greater(overlap, 0);
            if (hold.until > until)
                break;
        }
        if (until > from && !series_add(means, from + step / 2, energy / (until - from)))
            return false;
    }
    return true;
}

/* Puts the means over record.power_interval in place of the readings. False if memory is short. */
static bool average_total(TotalPower *total)
{
    const double step = total->record.power_interval;
    Series means = {.interval = step, .gap = 1.5 * step};
    bool ok = true;
    for (Series stretch = {0}; ok && series_next_stretch(&total->series, &stretch);)
        ok = average_stretch(&stretch, &means);
    total->coverage *= (double)means.count * step / series_duration(&total->series);
    free(total->series.samples);
    total->series = means;
    return ok;
}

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

/* The power is linear between readings, so the fastest change starts or ends at one. */
static double greatest_ramp(const Series *series, double time)
{
    double change = NAN;
    for (size_t i = 0, before = 0, after = 0; i < series->count; i++) {
        const Knot sample = series->samples[i];
        change = fmax(change, fabs(sample.y - series_at(series, sample.x - time, &before)));
        change = fmax(change, fabs(sample.y - series_at(series, sample.x + time, &after)));
    }
    return change / time;
}

/* False if memory is short. */
static bool take_measures(TotalPower *total)
{
    const Series *series = &total->series;
    const LimitSettings *limits = &total->limits;
    RunningStats stats = {0};
    for (size_t i = 0; i < series->count; i++) {
        running_stats_add(&stats, series->samples[i].y, series_hold_time(series, i));
        total->peak = fmax(total->peak, series->samples[i].y);
    }
    total->mean = stats.mean;
    total->std = running_stats_std(&stats);
    if (isfinite(limits->ramp_time))
        total->measures.ramp = greatest_ramp(series, limits->ramp_time);
    if (isfinite(limits->window)) {
        Knot *queue = malloc(series->count * sizeof *queue);
        if (!queue)
            return false;
        total->measures.swing = fmax(greatest_rise(series, limits->window, 1, queue),
                                     greatest_rise(series, limits->window, -1, queue));
        free(queue);
    }
    if (!spectrum_measure(&total->spectrum, series, total->record.segment))
        return false;
    if (limits->band.count > 0)
        total->measures.band_rms =
            spectrum_band_rms(&total->spectrum, limits->band.values[0], limits->band.values[1]);
    return true;
}

bool measure_total_power(TotalPower *total, const Devices *devices, const LoggedJobs *jobs,
                         const Scenario *scenario, Error *error)
{
    *total = (TotalPower){.mean = NAN, .std = NAN, .peak = NAN, .measures = {NAN, NAN, NAN}};
    const LogExtent extent = extent_of(devices, jobs);
    resolve_keys(total, scenario, extent);
    total->has_times = extent.has_times && extent.interval > 0;
    if (total->has_times) {
        const double step = total->record.power_interval;
        if (!limits_check(&total->limits, step, extent.span, "the logs are too coarse for that",
                          error))
            return false;
        if (!sum_fleet(total, devices))
            return OUT_OF_MEMORY(error);
        total->is_averaged = step > extent.interval && total->series.count > 0;
        if ((total->is_averaged && !average_total(total)) ||
            (total->series.count > 0 && !take_measures(total)))
            return OUT_OF_MEMORY(error);
    }
    total->limits_met = limits_met(&total->limits, total->measures);
    if (total->limits_met == 1 && limits_are_set(&total->limits) && total->coverage < MIN_COVERAGE)
        total->limits_met = NAN;
    return true;
}
