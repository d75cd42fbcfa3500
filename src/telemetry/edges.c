#include "telemetry/edges.h"

#include "base/array.h"

#include <math.h>

/* Of the swing, on each side of the threshold. */
#define HYSTERESIS 0.12

typedef struct {
    double low, high;
} Extent;

static int by_range(const void *first, const void *second)
{
    const Extent *a = first, *b = second;
    return (a->high - a->low > b->high - b->low) - (a->high - a->low < b->high - b->low);
}

static size_t list_extents(const Series *series, const double *power, double length,
                           Extent *extents)
{
    size_t count = 0;
    for (size_t first = 0, end = 0; first < series->count; first = end) {
        Extent extent = {power[first], power[first]};
        for (; end < series->count && series->samples[end].x - series->samples[first].x <= length;
             end++)
            extent = (Extent){lesser(extent.low, power[end]), greater(extent.high, power[end])};
        extents[count++] = extent;
    }
    return count;
}

/* Most of a log may be idle, so each stretch of a cycle or so counts by the square of its range. */
static bool find_levels(const Series *series, const double *power, double period, Starts *starts)
{
    Extent *extents = malloc(series->count * sizeof *extents);
    const size_t count = extents ? list_extents(series, power, 1.2 * period, extents) : 0;
    double *ends = extents ? malloc(2 * count * sizeof *ends + 1) : NULL, total = 0;
    const bool ok = ends != NULL;
    if (ok) {
        qsort(extents, count, sizeof *extents, by_range);
        for (size_t i = 0; i < count; i++)
            total += square(extents[i].high - extents[i].low);
        size_t middle = 0, active = 0;
        for (double sum = 0;
             middle + 1 < count &&
             (sum += square(extents[middle].high - extents[middle].low)) < 0.4 * total;)
            middle++;
        for (size_t i = 0; i < count; i++)
            if (extents[i].high - extents[i].low >=
                0.6 * (extents[middle].high - extents[middle].low)) {
                ends[active] = extents[i].low;
                ends[count + active++] = extents[i].high;
            }
        starts->low = quantile(ends, active, 0.5);
        starts->high = quantile(ends + count, active, 0.5);
    }
    free(ends);
    free(extents);
    return ok;
}

/* The standard deviation of noise, from the median step between samples. */
static double noise_of(const Series *series)
{
    enum { ENOUGH = 1024 };
    double steps[ENOUGH];
    size_t count = 0;
    for (size_t i = 1; i < series->count; i += series->count / ENOUGH + 1)
        steps[count++] = fabs(series->samples[i].y - series->samples[i - 1].y);
    return quantile(steps, count, 0.5) / 0.954;
}

static void smooth(const Series *series, size_t reach, double *power)
{
    double sum = 0;
    for (size_t i = 0, first = 0, end = 0; i < series->count; i++) {
        for (; end < min_size(i + reach + 1, series->count); end++)
            sum += series->samples[end].y;
        for (; first + reach < i; first++)
            sum -= series->samples[first].y;
        power[i] = reach ? sum / (double)(end - first) : series->samples[i].y;
    }
}

/* A Schmitt trigger, whose edges are timed where the power last crossed the middle. */
static bool list_rises(const Series *series, const double *power, Starts *starts)
{
    const double middle = (starts->low + starts->high) / 2;
    const double margin = HYSTERESIS * (starts->high - starts->low);
    const Knot *samples = series->samples;
    bool is_high = power[0] > middle;
    double crossed = samples->x, last_edge = crossed;
    size_t after = 0;
    for (size_t i = 1; i < series->count; i++) {
        if ((power[i] > middle) != (power[i - 1] > middle)) {
            crossed = samples[i - 1].x + (samples[i].x - samples[i - 1].x) *
                                             (middle - power[i - 1]) / (power[i] - power[i - 1]);
            after = i;
        }
        if (is_high ? power[i] >= middle - margin : power[i] <= middle + margin)
            continue;
        is_high = !is_high;
        if (!is_high && starts->count > 0)
            starts->items[starts->count - 1].high_for += crossed - last_edge;
        /* An edge within a gap could be anywhere in it. */
        if (is_high && samples[after].x - samples[after - 1].x <= series->gap) {
            if (!array_reserve(&starts->items, &starts->room, starts->count + 1, sizeof(Start)))
                return false;
            starts->items[starts->count++] = (Start){crossed, after, crossed - last_edge, 0};
        }
        last_edge = crossed;
    }
    return true;
}

/* An iteration may dip more than once. It starts after its longest rest. */
static void keep_one_a_period(Starts *starts, double period)
{
    size_t kept = 0;
    for (size_t i = 0; i < starts->count; i++)
        starts->items[i].claim += starts->items[i].high_for / 4;
    for (size_t i = 0; i < starts->count; i++) {
        const Start start = starts->items[i];
        Start *last = kept ? &starts->items[kept - 1] : NULL;
        bool is_outdone =
            last && start.time - last->time < 0.6 * period && last->claim >= start.claim;
        for (size_t k = i + 1;
             !is_outdone && k < starts->count && starts->items[k].time - start.time < 0.6 * period;
             k++)
            is_outdone = starts->items[k].claim > start.claim;
        if (!is_outdone)
            starts->items[kept++] = start;
        else if (last)
            last->high_for += start.high_for;
    }
    starts->count = kept;
}

bool find_starts(const Series *series, double period, Starts *starts)
{
    *starts = (Starts){0};
    double *power = malloc(series->count * sizeof *power);
    if (!power)
        return false;
    smooth(series, 0, power);
    bool ok = find_levels(series, power, period, starts);
    /* Smooth only as much as the noise needs, and never enough to hide a short phase. */
    const double wanted = square(noise_of(series) / (0.08 * (starts->high - starts->low)));
    const double reach = floor(fmin(wanted + 1, period / series->interval / 6) / 2);
    if (ok && reach > 0) {
        smooth(series, (size_t)reach, power);
        ok = find_levels(series, power, period, starts);
    }
    ok = ok && list_rises(series, power, starts);
    starts->rises = starts->count;
    keep_one_a_period(starts, period);
    free(power);
    return ok;
}
