#include "telemetry/rises.h"

#include "base/array.h"

#define HYSTERESIS 0.12  /* of the swing, on each side of the threshold */
#define MAX_NOISE 0.08   /* of the swing, after smoothing */
#define WINDOW 1.2       /* periods */
#define TYPICAL_RANK 0.4 /* of the typical window, by weight */
#define MIN_ACTIVE 0.6   /* of the typical window's range */

typedef struct {
    double low, high;
} Extremes;

static double width_of(const Extremes *range)
{
    return range->high - range->low;
}

static int by_width(const void *a, const void *b)
{
    return (width_of(a) > width_of(b)) - (width_of(a) < width_of(b));
}

/* The range of power in each window, from the narrowest to the widest. */
static size_t list_ranges(const Series *series, const double *power, double window,
                          Extremes *ranges)
{
    size_t count = 0;
    for (size_t first = 0, end = 0; first < series->count; first = end) {
        Extremes range = {power[first], power[first]};
        for (; end < series->count && series->samples[end].x - series->samples[first].x <= window;
             end++)
            range = (Extremes){lesser(range.low, power[end]), greater(range.high, power[end])};
        ranges[count++] = range;
    }
    qsort(ranges, count, sizeof *ranges, by_width);
    return count;
}

/* Most of a log may be idle, so each window is weighted by the square of its range. `scratch` holds
   twice `count` values. */
static void find_levels(const Extremes *ranges, size_t count, double *scratch, Rises *rises)
{
    double total = 0, below = 0;
    for (size_t i = 0; i < count; i++)
        total += square(width_of(&ranges[i]));
    const Extremes *typical = ranges;
    for (; typical + 1 < ranges + count; typical++) {
        below += square(width_of(typical));
        if (below >= TYPICAL_RANK * total)
            break;
    }
    double *lows = scratch, *highs = scratch + count;
    size_t active = 0;
    for (size_t i = 0; i < count; i++)
        if (width_of(&ranges[i]) >= MIN_ACTIVE * width_of(typical)) {
            lows[active] = ranges[i].low;
            highs[active++] = ranges[i].high;
        }
    rises->low = quantile(lows, active, 0.5);
    rises->high = quantile(highs, active, 0.5);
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
static bool list_rises(const Series *series, const double *power, Rises *rises)
{
    const double middle = (rises->low + rises->high) / 2;
    const double margin = HYSTERESIS * (rises->high - rises->low);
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
        if (!is_high && rises->count > 0)
            rises->items[rises->count - 1].high_for += crossed - last_edge;
        /* An edge within a gap could be anywhere in it. */
        if (is_high && series_step(series, after) <= series->gap) {
            if (!array_reserve(&rises->items, &rises->capacity, rises->count + 1, sizeof(Rise)))
                return false;
            rises->items[rises->count++] =
                (Rise){.time = crossed, .sample = after, .score = crossed - last_edge};
        }
        last_edge = crossed;
    }
    return true;
}

/* An iteration may dip more than once. It starts after its longest rest. */
static void keep_one_a_period(Rises *rises, double period)
{
    const double shortest = MIN_ITERATION * period;
    size_t kept = 0;
    for (size_t i = 0; i < rises->count; i++)
        rises->items[i].score += rises->items[i].high_for / 4;
    for (size_t i = 0; i < rises->count; i++) {
        const Rise start = rises->items[i];
        Rise *last = kept ? &rises->items[kept - 1] : NULL;
        bool is_beaten = last && start.time - last->time < shortest && last->score >= start.score;
        for (size_t k = i + 1;
             !is_beaten && k < rises->count && rises->items[k].time - start.time < shortest; k++)
            is_beaten = rises->items[k].score > start.score;
        if (!is_beaten)
            rises->items[kept++] = start;
        else if (last)
            last->high_for += start.high_for;
    }
    rises->found = rises->count;
    rises->count = kept;
}

bool find_rises(const Series *series, double period, Rises *rises)
{
    double *power = malloc(series->count * sizeof *power);
    double *scratch = malloc(2 * series->count * sizeof *scratch);
    Extremes *ranges = malloc(series->count * sizeof *ranges);
    bool ok = power && scratch && ranges;
    if (!ok)
        goto cleanup;
    smooth(series, 0, power);
    find_levels(ranges, list_ranges(series, power, WINDOW * period, ranges), scratch, rises);
    /* Smooth only as much as the noise needs, and never enough to hide a short phase. */
    const double wanted = square(series_noise(series) / (MAX_NOISE * (rises->high - rises->low)));
    const double reach = floor(fmin(wanted + 1, period / series->interval / 6) / 2);
    if (reach > 0) {
        smooth(series, (size_t)reach, power);
        find_levels(ranges, list_ranges(series, power, WINDOW * period, ranges), scratch, rises);
    }
    ok = list_rises(series, power, rises);
    keep_one_a_period(rises, period);
cleanup:
    free(power);
    free(scratch);
    free(ranges);
    return ok;
}
