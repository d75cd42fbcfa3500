/* Warns of what could make a reading mislead. Each doubt is raised once, for the first device. */
#include "telemetry/analysis.h"

#include <string.h>

enum { FEW_SAMPLES_A_PERIOD = 8 };

typedef bool Doubt(Analysis *analysis, const Device *device, const Cycle *cycle);

static bool held(Analysis *analysis, const Device *device, const Cycle *cycle)
{
    if (!(cycle->resolution > device->series.interval) || !analysis->logs[device->log].has_times)
        return false;
    warnings_add(&analysis->warnings,
                 "%s: the reading changes only every %.2g s, however fast it is "
                 "polled; a faster cycle would be aliased into a slow one",
                 device->name, cycle->resolution);
    return true;
}

static bool averaged(Analysis *analysis, const Device *device, const Cycle *cycle)
{
    if (!analysis->logs[device->log].may_be_averaged || cycle->period > 5 ||
        device->series.interval > 0.5 || strstr(cycle->reason, "steady"))
        return false;
    warnings_add(&analysis->warnings,
                 "%s: %s may be an average (of 1 s on most GPUs from Ampere on), "
                 "which flattens cycles of a few seconds; prefer power.draw.instant",
                 analysis->logs[device->log].path, analysis->logs[device->log].power.text);
    return true;
}

static bool rounded(Analysis *analysis, const Device *device, const Cycle *cycle)
{
    if (cycle->is_rounded)
        warnings_add(&analysis->warnings,
                     "%s: the cycle has no two clear levels, as if it were "
                     "averaged or aliased; its swing may be larger, or its period shorter",
                     device->name);
    return cycle->is_rounded;
}

static bool coarse(Analysis *analysis, const Device *device, const Cycle *cycle)
{
    if (!(cycle->period < FEW_SAMPLES_A_PERIOD * cycle->resolution))
        return false;
    warnings_add(&analysis->warnings,
                 "%s: a cycle has only %.1f readings, so its duty and levels are "
                 "rough, and it could be the alias of a faster one",
                 device->name, cycle->period / cycle->resolution);
    return true;
}

static bool brief(Analysis *analysis, const Device *device, const Cycle *cycle)
{
    if (isnan(cycle->period) || cycle->iterations >= FEW_ITERATIONS)
        return false;
    warnings_add(&analysis->warnings,
                 "%s: the log is too short, at %zu iterations, to measure jitter "
                 "or coupling well",
                 device->name, cycle->iterations);
    return true;
}

static bool nested(Analysis *analysis, const Device *device, const Cycle *cycle)
{
    if (!isnan(cycle->slower))
        warnings_add(&analysis->warnings,
                     "%s: it also repeats every %.3g s, which is taken for pauses; "
                     "if that is the iteration, set --min-period",
                     device->name, cycle->slower);
    return !isnan(cycle->slower);
}

static bool partial(Analysis *analysis, const Device *device, const Cycle *cycle)
{
    if (cycle->is_partial)
        warnings_add(&analysis->warnings,
                     "%s: no one period fits the whole log, so it may have changed; these figures "
                     "are from %.0f s to %.0f s",
                     device->name, cycle->beats->time, cycle->beats[cycle->beat_count - 1].time);
    return cycle->is_partial;
}

void warn_of_readings(Analysis *analysis)
{
    static Doubt *const doubts[] = {held, averaged, rounded, coarse, brief, nested, partial};
    for (size_t i = 0; i < COUNT_OF(doubts); i++)
        for (size_t k = 0; k < analysis->devices.count; k++)
            if (doubts[i](analysis, &analysis->devices.items[k], &analysis->readings[k].cycle))
                break;
    if (analysis->fleet.power && isnan(analysis->fleet.power_mean))
        warnings_add(&analysis->warnings,
                     "the devices are never all logged at once, so there is no "
                     "total; if their clocks differ, give offsets with --jobs, and if they are "
                     "parts of one log, join them with cat");
    for (const Job *job = analysis->jobs; job < analysis->jobs + analysis->job_count; job++)
        if (!job->is_given && job->devices > 1) {
            warnings_add(&analysis->warnings,
                         "devices that cycle together are taken for one job; "
                         "without --jobs, locked jobs cannot be told from one job");
            break;
        }
}
