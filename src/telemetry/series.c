#include "telemetry/series.h"

#include "base/array.h"

/* A sample or two may go missing without leaving a gap. */
#define GAP_INTERVALS 3.5

bool series_add(Series *series, double time, double power)
{
    if (!array_reserve(&series->samples, &series->capacity, series->count + 1, sizeof(Knot)))
        return false;
    series->samples[series->count++] = (Knot){time, power};
    return true;
}

static int by_time_then_address(const void *first, const void *second)
{
    const Knot *a = *(const Knot *const *)first, *b = *(const Knot *const *)second;
    return a->x != b->x ? (a->x > b->x) - (a->x < b->x) : (a > b) - (a < b);
}

bool series_sort(Series *series)
{
    size_t rising = 1;
    while (rising < series->count && series_step(series, rising) >= 0)
        rising++;
    if (rising >= series->count)
        return true;
    const Knot **order = malloc(series->count * sizeof(Knot *));
    Knot *sorted = malloc(series->count * sizeof *sorted);
    if (!order || !sorted) {
        free(order);
        free(sorted);
        return false;
    }
    for (size_t i = 0; i < series->count; i++)
        order[i] = &series->samples[i];
    qsort(order, series->count, sizeof(Knot *), by_time_then_address);
    for (size_t i = 0; i < series->count; i++)
        sorted[i] = *order[i];
    free(order);
    free(series->samples);
    series->samples = sorted;
    series->capacity = series->count;
    return true;
}

void series_measure(Series *series, double gap)
{
    enum { ENOUGH = 1 << 14 };
    double steps[ENOUGH], sum = 0, usual = 0;
    size_t count = 0;
    for (size_t i = 1; i < series->count; i += series->count / ENOUGH + 1)
        if (series_step(series, i) > 0)
            steps[count++] = series_step(series, i);
    /* Uneven steps need a gap that suits the longer ones. The mean of the usual steps is free of
       the timestamps' rounding. */
    const double longer = count > 0 ? quantile(steps, count, 0.75) : 0;
    for (size_t i = 1; i < series->count; i++)
        if (series_step(series, i) > 0 && series_step(series, i) < 1.5 * longer) {
            sum += series_step(series, i);
            usual++;
        }
    series->interval = usual > 0 ? sum / usual : longer;
    series->gap = gap > 0 ? gap : GAP_INTERVALS * greater(series->interval, longer);
}

size_t series_seek(const Series *series, double time, size_t first)
{
    size_t stride = 1;
    while (first < series->count && series->samples[first].x < time) {
        if (first + stride < series->count && series->samples[first + stride].x < time) {
            first += stride;
            stride *= 2;
        } else if (stride > 1) {
            stride /= 2;
        } else {
            first++;
        }
    }
    return first;
}

double series_at(const Series *series, double time, size_t *cursor)
{
    const size_t next = series_seek(series, time, *cursor);
    if (next < series->count && series->samples[next].x == time)
        *cursor = next;
    else if (next > *cursor)
        *cursor = next - 1;
    const Knot *a = &series->samples[*cursor];
    if (series->count == 0 || time < a->x)
        return NAN;
    if (*cursor + 1 == series->count || a[1].x - a->x > series->gap)
        return time - a->x <= series->interval / 2 ? a->y : NAN;
    return a->y + (a[1].y - a->y) * (time - a->x) / (a[1].x - a->x);
}

bool series_next_stretch(const Series *series, Series *stretch)
{
    const size_t first =
        stretch->samples ? (size_t)(stretch->samples - series->samples) + stretch->count : 0;
    if (first == series->count)
        return false;
    size_t end = first + 1;
    while (end < series->count && series_step(series, end) <= series->gap)
        end++;
    *stretch = *series;
    stretch->samples += first;
    stretch->count = end - first;
    return true;
}

double series_duration(const Series *series)
{
    double duration = 0;
    for (size_t i = 0; i < series->count; i++)
        duration += series_hold_time(series, i);
    return duration;
}

double series_mean(const Series *series)
{
    double sum = 0;
    for (size_t i = 0; i < series->count; i++)
        sum += series->samples[i].y;
    return sum / (double)series->count;
}

double series_quantile(const Series *series, SeriesPart part, double share)
{
    enum { ENOUGH = 2048 };
    double sample[ENOUGH];
    size_t count = 0;
    for (size_t i = part == OF_POWER_STEP; i < series->count; i += series->count / ENOUGH + 1) {
        const Knot *at = &series->samples[i];
        sample[count] = part == OF_TIME ? at->x : at->y;
        if (part == OF_POWER_STEP)
            sample[count] = fabs(at->y - at[-1].y);
        count += isnan(sample[count]) ? 0 : 1;
    }
    return quantile(sample, count, share);
}

size_t series_keep_readings(Series *series, size_t *missing)
{
    size_t kept = 0, conflicts = 0;
    for (size_t i = 0; i < series->count; i++) {
        const Knot sample = series->samples[i];
        if (isnan(sample.y)) {
            ++*missing;
            continue;
        }
        if (kept == 0 || sample.x > series->samples[kept - 1].x)
            series->samples[kept++] = sample;
        Knot *last = &series->samples[kept - 1];
        conflicts += sample.y != last->y;
        last->y = greater(last->y, sample.y);
    }
    series->count = kept;
    return conflicts;
}
