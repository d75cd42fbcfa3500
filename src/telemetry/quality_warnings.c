#include "telemetry/quality_warnings.h"

#include "text/units.h"

#include <string.h>

enum { FEW_SAMPLES_A_PERIOD = 8 };

#define FLATTENED_PERIOD 5.0 /* the longest that an average over a second flattens */
#define FINE_INTERVAL 0.5    /* a slower log would gain nothing from instant readings */
#define MAX_UNSEEN 1.03      /* times a measure of the total, where that is unknown */
#define MAX_UNEVENNESS 0.02
#define MAX_LEFT_OUT 0.25 /* of the variance of the total */
#define BUSY_DUTY 0.75

typedef enum {
    HELD,
    AVERAGED,
    ROUNDED,
    COARSE,
    SHORT,
    NESTED,
    PARTIAL,
    UNEVEN,
    PAUSES,
    FLAWS
} Flaw;

static double mean_over_time(const Series *series)
{
    double energy = 0;
    for (size_t i = 0; i < series->count; i++)
        energy += series->samples[i].y * series_hold_time(series, i);
    return energy / series_duration(series);
}

static void warn_if_flawed(Warnings *warnings, const LoggedDevice *device, Flaw flaw)
{
    const Cycle *cycle = &device->cycle;
    const LogSummary *log = device->log;
    const double interval = device->series.interval;
    if (flaw == HELD && log->has_times && cycle->resolution > interval)
        warnings_add(warnings,
                     "%s: the reading changes only every %.2g s, however fast it is "
                     "polled; a faster cycle would be aliased into a slow one",
                     device->name, cycle->resolution);
    if (flaw == AVERAGED && log->may_be_averaged && !(cycle->period > FLATTENED_PERIOD) &&
        !(interval > FINE_INTERVAL) && !strstr(cycle->reason, "steady"))
        warnings_add(warnings,
                     "%s: %s may be an average (of 1 s on most GPUs from Ampere on), "
                     "which flattens cycles of a few seconds; prefer an instant reading, such as "
                     "power.draw.instant",
                     log->path, log->power.text);
    if (flaw == ROUNDED && cycle->is_rounded)
        warnings_add(warnings,
                     "%s: the cycle has no two clear levels, as if it had more stages or were "
                     "averaged or aliased; its swing may be larger, or its period shorter",
                     device->name);
    if (flaw == COARSE && cycle->period < FEW_SAMPLES_A_PERIOD * cycle->resolution)
        warnings_add(warnings,
                     "%s: a cycle has only %.1f readings, so its duty and levels are "
                     "rough, and it could be the alias of a faster one",
                     device->name, cycle->period / cycle->resolution);
    if (flaw == SHORT && has_cycle(cycle) && cycle->iterations < FEW_ITERATIONS)
        warnings_add(warnings,
                     "%s: the log is too short, at %zu iterations, to measure jitter "
                     "or coupling well",
                     device->name, cycle->iterations);
    if (flaw == NESTED && has_cycle(cycle) && !isnan(cycle->slower))
        warnings_add(warnings,
                     "%s: it also repeats every %.3g s, which is taken for pauses; "
                     "if that is the iteration, set --min-period",
                     device->name, cycle->slower);
    if (flaw == PARTIAL && cycle->is_partial)
        warnings_add(warnings,
                     "%s: no one period fits the whole log, so it may have changed; these figures "
                     "are from %.0f s to %.0f s",
                     device->name, cycle->starts->time, cycle->starts[cycle->start_count - 1].time);
    if (flaw == UNEVEN && device->mean_power > 1 &&
        fabs(mean_over_time(&device->series) / device->mean_power - 1) > MAX_UNEVENNESS)
        warnings_add(warnings,
                     "%s: it is read more often at some powers than at others, so its mean over "
                     "time, %s, is not that of its readings",
                     device->name, format_value(mean_over_time(&device->series), "W").text);
    if (flaw == PAUSES && cycle->period > LONG_ITERATION && interval > FINE_INTERVAL &&
        cycle->duty > BUSY_DUTY)
        warnings_add(warnings,
                     "%s: its cycle of %.3g s may be pauses, between iterations that are too fast "
                     "for readings %.3g s apart",
                     device->name, cycle->period, interval);
}

static void warn_of_total(Warnings *warnings, const TotalPower *power)
{
    const bool hides_limit =
        limits_met(&power->limits, power->filled) == 0 && isnan(power->limits_met);
    if (hides_limit || power->filled_peak > MAX_UNSEEN * power->peak ||
        power->filled.swing > MAX_UNSEEN * power->measures.swing)
        warnings_add(
            warnings,
            "the total is unknown in some devices' gaps, and may peak or swing more there; "
            "with those devices at their means, it peaks at %s%s",
            format_value(fmax(power->filled_peak, power->peak), "W").text,
            hides_limit ? " and breaks a limit" : "");
    if (power->coverage > 0 && power->coverage < MIN_COVERAGE)
        warnings_add(
            warnings,
            "only %.0f%% of the readings lie where the total is known, between its gaps; its "
            "measures are from those, and cannot show that a limit is kept",
            floor(100 * power->coverage));
    if (power->has_times && power->series.count == 0 && power->is_averaged)
        warnings_add(
            warnings,
            "no stretch between gaps lasts for record.power_interval, so there is no total");
    else if (power->has_times && power->series.count == 0)
        warnings_add(warnings,
                     "the devices are never all logged at once, so there is no "
                     "total; if their clocks differ, give offsets with --jobs, and if they are "
                     "parts of one log, join them with cat");
}

/* A fleet file has only the mean power of these. Their variances are added as if independent. */
static void warn_of_left_out(Warnings *warnings, const LoggedDevices *devices,
                             const LoggedJobs *jobs, const TotalPower *power)
{
    double variance = 0;
    for (const LoggedDevice *device = devices->items; device < devices->items + devices->count;
         device++) {
        if (device->job != NO_JOB && has_cycle(&jobs->items[device->job].cycle))
            continue;
        const Series *series = &device->series;
        for (size_t i = 0; i < series->count; i++)
            variance += square(device->gpus * (series->samples[i].y - device->mean_power)) /
                        (double)series->count;
    }
    if (jobs->cycling > 0 && variance > MAX_LEFT_OUT * square(power->std))
        warnings_add(warnings,
                     "devices with no cycle swing by %s RMS, which no fitted job reproduces",
                     format_value(sqrt(variance), "W").text);
}

void add_quality_warnings(Warnings *warnings, const LoggedDevices *devices, const LoggedJobs *jobs,
                          const TotalPower *power)
{
    /* Each flaw is named once, for the first device that has it. */
    for (Flaw flaw = HELD; flaw < FLAWS; flaw++)
        for (size_t i = 0, before = warnings->count;
             i < devices->count && warnings->count == before; i++)
            warn_if_flawed(warnings, &devices->items[i], flaw);
    warn_of_total(warnings, power);
    warn_of_left_out(warnings, devices, jobs, power);
    bool is_inferred = false;
    for (size_t i = 0; i < jobs->count; i++)
        is_inferred |= !jobs->items[i].is_given && jobs->items[i].device_count > 1;
    if (is_inferred)
        warnings_add(warnings, "devices that cycle together are taken for one job; "
                               "without --jobs, locked jobs cannot be told from one job");
}
