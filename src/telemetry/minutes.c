#include "telemetry/minutes.h"

#define MINUTE 60.0
#define SPARE_CELLS 1e6 /* that the table may have, however few the readings */

static void add_device(MinutePercentiles *minutes, const LoggedDevices *devices, size_t index,
                       double *values)
{
    const Series *series = &devices->items[index].series;
    for (size_t minute = 0, next = 0; minute < minutes->starts.count; minute++) {
        const double end = uniform_at(minutes->starts, minute + 1);
        size_t count = 0;
        for (; next < series->count && series->samples[next].x < end; next++)
            values[count++] = series->samples[next].y;
        const double power = quantile(values, count, minutes->percentile / 100);
        minutes->of_devices[minute * devices->count + index] = power;
        minutes->total[minute] += devices->items[index].gpus * power;
    }
}

bool measure_minutes(MinutePercentiles *minutes, const LoggedDevices *devices, double origin)
{
    size_t longest = 1, readings = 0;
    double span = 0;
    for (size_t i = 0; i < devices->count; i++) {
        const Series *series = &devices->items[i].series;
        longest = max_size(longest, series->count);
        readings += series->count;
        span = greater(span, series_end(series));
    }
    const double start = MINUTE * floor(origin / MINUTE) - origin;
    const double count = floor((span - start) / MINUTE) + 1;
    if (count * (double)devices->count > SPARE_CELLS + 2 * (double)readings)
        return true;
    minutes->starts = (UniformAxis){.start = start, .step = MINUTE, .count = (size_t)count};
    minutes->total = calloc(minutes->starts.count, sizeof(double));
    minutes->of_devices = calloc(minutes->starts.count * devices->count + 1, sizeof(double));
    double *values = malloc(longest * sizeof *values);
    const bool ok = minutes->total && minutes->of_devices && values;
    for (size_t i = 0; ok && i < devices->count; i++)
        add_device(minutes, devices, i, values);
    free(values);
    return ok;
}
