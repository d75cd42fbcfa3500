/* A percentile of each device's readings in each minute. Meta found the 70th of a power supply's
   closest to true rack power (Ardestani et al., arXiv:2605.24461). */
#include "telemetry/analysis.h"

#include <stdlib.h>

#define MINUTE 60.0

static void add_device(Analysis *analysis, size_t device, double *values)
{
    Totality *fleet = &analysis->fleet;
    const Series *series = &analysis->devices.items[device].series;
    for (size_t minute = 0, next = 0; minute < fleet->minutes.count; minute++) {
        size_t count = 0;
        for (; next < series->count &&
               series->samples[next].x < tick_time(fleet->minutes, minute + 1);
             next++)
            values[count++] = series->samples[next].y;
        const double power = quantile(values, count, analysis->percentile / 100);
        fleet->device_percentiles[minute * analysis->devices.count + device] = power;
        fleet->percentiles[minute] += device_scale(analysis, device) * power;
    }
}

bool measure_minutes(Analysis *analysis)
{
    Totality *fleet = &analysis->fleet;
    size_t longest = 1, readings = 0;
    double span = 0;
    for (size_t i = 0; i < analysis->devices.count; i++) {
        const Series *series = &analysis->devices.items[i].series;
        longest = max_size(longest, series->count);
        readings += series->count;
        span = greater(span, series->samples[series->count - 1].x);
    }
    /* They are the minutes of the logs' own clock. */
    const double start = MINUTE * floor(analysis->origin / MINUTE) - analysis->origin;
    const double count = floor((span - start) / MINUTE) + 1;
    if (!fleet->power || count * (double)analysis->devices.count > 1e6 + 2 * (double)readings)
        return true;
    fleet->minutes = (Ticking){start, MINUTE, (size_t)count};
    fleet->percentiles = calloc(fleet->minutes.count, sizeof(double));
    fleet->device_percentiles =
        calloc(fleet->minutes.count * analysis->devices.count + 1, sizeof(double));
    double *values = malloc(longest * sizeof *values);
    const bool ok = fleet->percentiles && fleet->device_percentiles && values;
    for (size_t i = 0; ok && i < analysis->devices.count; i++)
        add_device(analysis, i, values);
    free(values);
    return ok;
}
