#include "telemetry/series.h"

#include "base/array.h"

#include <math.h>

/* A sample or two may go missing without leaving a gap. */
#define GAP_INTERVALS 3.5

bool series_add(Series *series, double time, double power)
{
    if (!array_reserve(&series->samples, &series->room, series->count + 1, sizeof(Knot)))
        return false;
    series->samples[series->count++] = (Knot){time, power};
    return true;
}

static int by_time_then_place(const void *first, const void *second, void *samples)
{
    const size_t a = *(const size_t *)first, b = *(const size_t *)second;
    const double x = ((const Knot *)samples)[a].x, y = ((const Knot *)samples)[b].x;
    return x != y ? (x > y) - (x < y) : (a > b) - (a < b);
}

bool series_sort(Series *series)
{
    size_t rising = 1;
    while (rising < series->count && series->samples[rising].x >= series->samples[rising - 1].x)
        rising++;
    if (rising >= series->count)
        return true;
    size_t *order = malloc(series->count * sizeof *order);
    Knot *sorted = order ? malloc(series->count * sizeof *sorted) : NULL;
    if (sorted) {
        for (size_t i = 0; i < series->count; i++)
            order[i] = i;
        qsort_r(order, series->count, sizeof *order, by_time_then_place, series->samples);
        for (size_t i = 0; i < series->count; i++)
            sorted[i] = series->samples[order[i]];
        free(series->samples);
        series->samples = sorted;
        series->room = series->count;
    }
    free(order);
    return sorted != NULL;
}

bool series_measure(Series *series, double gap)
{
    enum { ENOUGH = 1 << 14 };
    const size_t stride = series->count / ENOUGH + 1;
    double *steps = malloc(ENOUGH * sizeof *steps);
    size_t count = 0;
    if (!steps)
        return false;
    for (size_t i = 1; i < series->count; i += stride)
        if (series->samples[i].x > series->samples[i - 1].x)
            steps[count++] = series->samples[i].x - series->samples[i - 1].x;
    const double median = quantile(steps, count, 0.5);
    /* The mean of the usual steps is free of the timestamps' rounding. */
    double sum = 0, usual = 0;
    for (size_t i = 1; i < series->count; i++) {
        const double step = series->samples[i].x - series->samples[i - 1].x;
        sum += fabs(step - median) < median / 2 ? step : 0;
        usual += fabs(step - median) < median / 2;
    }
    series->interval = usual > 0 ? sum / usual : median;
    series->gap = gap > 0 ? gap : GAP_INTERVALS * series->interval;
    free(steps);
    return true;
}

double series_at(const Series *series, double time, size_t *cursor)
{
    while (*cursor + 1 < series->count && series->samples[*cursor + 1].x <= time)
        ++*cursor;
    const Knot *a = &series->samples[*cursor];
    if (series->count == 0 || time < a->x)
        return NAN;
    if (*cursor + 1 == series->count || a[1].x - a->x > series->gap)
        return time - a->x <= series->interval / 2 ? a->y : NAN;
    return a->y + (a[1].y - a->y) * (time - a->x) / (a[1].x - a->x);
}

double series_mean(const Series *series)
{
    double sum = 0;
    for (size_t i = 0; i < series->count; i++)
        sum += series->samples[i].y;
    return sum / (double)series->count;
}
