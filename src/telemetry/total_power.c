#include "telemetry/total_power.h"

#include "model/point.h"
#include "signal/running_stats.h"
#include "telemetry/sum.h"

#define MIN_PRESENCE 0.95 /* of the mean power, for the total to be known */

typedef struct {
    double span, interval, period, peak;
    bool has_times, may_lack_peaks;
} LogExtent;

static LogExtent extent_of(const LoggedDevices *devices, const LoggedJobs *jobs)
{
    LogExtent extent = {.has_times = true};
    for (const LoggedDevice *device = devices->items; device < devices->items + devices->count;
         device++) {
        extent.span = greater(extent.span, series_end(&device->series));
        extent.interval = fmax(extent.interval, device->series.interval);
        extent.peak += device->gpus * fmax(device->cycle.high, device->mean_power);
        extent.has_times &= device->log->has_times;
        extent.may_lack_peaks |= device->log->may_lack_peaks;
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
static bool keep_known(TotalPower *total, const DeviceSum *sum)
{
    Series *known = &total->series;
    double logged = 0, counted = 0;
    for (size_t i = 0; i < sum->series.count; i++) {
        logged += sum->presence[i];
        if (sum->presence[i] < MIN_PRESENCE)
            continue;
        counted += sum->presence[i];
        if (!series_add(known, sum->series.samples[i].x, sum->series.samples[i].y))
            return false;
    }
    total->coverage = counted / logged;
    series_measure(known, sum->series.gap);
    if (known->interval == 0 || known->interval > sum->series.gap)
        known->interval = sum->series.interval;
    return true;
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

bool measure_power_series(TotalPower *total)
{
    const Series *series = &total->series;
    const LimitSettings *limits = &total->limits;
    if (total->is_averaged && !average_total(total))
        return false;
    if (series->count == 0)
        return true;
    RunningStats stats = {0};
    for (size_t i = 0; i < series->count; i++) {
        running_stats_add(&stats, series->samples[i].y, series_hold_time(series, i));
        total->peak = fmax(total->peak, series->samples[i].y);
    }
    total->mean = stats.mean;
    total->std = running_stats_std(&stats);
    if (!measure_changes(series, limits, &total->measures) ||
        !measure_rules(series, limits, total->is_averaged, &total->measures))
        return false;
    if (!spectrum_measure(&total->spectrum, series, total->record.segment))
        return false;
    if (limits->band.count > 0)
        total->measures.band_rms =
            spectrum_band_rms(&total->spectrum, limits->band.values[0], limits->band.values[1]);
    return true;
}

/* Measures the total where it is known. One device's gap must not hide what the others do then, so
   the sum at every poll is measured too. False if memory is short. */
static bool measure_sum(TotalPower *total, const LoggedDevices *devices, double interval)
{
    DeviceSum sum = {0};
    LoggedDevice **all = devices_list(devices);
    TotalPower filled = *total;
    bool ok = all && sum_devices(all, devices->count, &sum) && keep_known(total, &sum);
    const bool is_partial = total->series.count > 0 && total->series.count < sum.series.count;
    filled.series = sum.series;
    total->is_averaged = total->record.power_interval > interval && total->series.count > 0;
    filled.is_averaged = total->is_averaged;
    if (ok)
        ok = measure_power_series(total);
    if (ok && is_partial)
        ok = measure_power_series(&filled);
    total->filled_peak = filled.peak;
    total->filled = filled.measures;
    free(filled.series.samples);
    free(filled.spectrum.density);
    free(sum.presence);
    free(all);
    return ok;
}

bool measure_total_power(TotalPower *total, const LoggedDevices *devices, const LoggedJobs *jobs,
                         const Scenario *scenario, Error *error)
{
    const LimitMeasures unknown = no_measures();
    *total = (TotalPower){.mean = NAN,
                          .std = NAN,
                          .peak = NAN,
                          .measures = unknown,
                          .filled_peak = NAN,
                          .filled = unknown};
    const LimitSettings *limits = &total->limits;
    const LogExtent extent = extent_of(devices, jobs);
    resolve_keys(total, scenario, extent);
    total->has_times = extent.has_times && extent.interval > 0;
    if (total->has_times && !limits_check(limits, total->record.power_interval, extent.span,
                                          "the logs are too coarse for that", error))
        return false;
    if (total->has_times && !measure_sum(total, devices, extent.interval))
        return OUT_OF_MEMORY(error);
    total->limits_met = limits_met(limits, total->measures);
    const bool is_doubtful = total->coverage < MIN_COVERAGE || extent.may_lack_peaks ||
                             limits_met(limits, total->filled) == 0;
    if (total->limits_met == 1 && limits_are_set(limits) && is_doubtful)
        total->limits_met = NAN;
    return true;
}
