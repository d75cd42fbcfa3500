#include "telemetry/rises.h"

#include "base/array.h"

#define MIN_ITERATION 0.6 /* periods */
#define MAX_ITERATION 1.5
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

/* A Schmitt trigger, whose edges are timed where the power last crossed the threshold. */
static bool list_rises(const Series *series, const double *power, Rises *rises)
{
    const double threshold = rises->low + rises->level * (rises->high - rises->low);
    const double margin = HYSTERESIS * (rises->high - rises->low);
    const Knot *samples = series->samples;
    bool is_high = power[0] > threshold;
    double crossed = samples->x, last_edge = crossed;
    size_t after = 0;
    for (size_t i = 1; i < series->count; i++) {
        if ((power[i] > threshold) != (power[i - 1] > threshold)) {
            crossed = samples[i - 1].x + (samples[i].x - samples[i - 1].x) *
                                             (threshold - power[i - 1]) / (power[i] - power[i - 1]);
            after = i;
        }
        if (is_high ? power[i] >= threshold - margin : power[i] <= threshold + margin)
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
    rises->each = greater(floor((double)rises->count / (double)max_size(kept, 1) + 0.3), 1);
    rises->count = kept;
}

/* Counts the rises that are a period apart, and takes off more for each that is clearly not. A
   pause counts for nothing. */
static double regularity(const Rises *rises, double period, double resolution)
{
    const double tolerance = 0.1 * period + resolution / 2, worst = -3;
    double sum = 0;
    for (size_t i = 1; i < rises->count; i++) {
        const double length = rises->items[i].time - rises->items[i - 1].time;
        if (length < MAX_ITERATION * period)
            sum += greater(1 - square((length - period) / tolerance), worst);
    }
    return sum;
}

/* The median time since the nearest rise of the others. */
static double lead_of(const Rises *rises, const Rises *others, double period, double *scratch)
{
    size_t count = 0;
    for (size_t i = 0, k = 0; k < others->count && i < rises->count; i++) {
        while (k + 1 < others->count && others->items[k].time < rises->items[i].time - period / 2)
            k++;
        scratch[count] = rises->items[i].time - others->items[k].time;
        count += fabs(scratch[count]) <= period / 2;
    }
    return count > 0 ? quantile(scratch, count, 0.5) : 0;
}

/* A stage near the middle crosses it by chance, and two like dips take turns as the longest.
   Another threshold may then time the iterations clearly better. False if memory is short. */
static bool try_other_levels(const Series *series, const double *power, double period,
                             double resolution, double *scratch, Rises *rises)
{
    static const double levels[] = {0.25, 0.75};
    const double most = series_duration(series) / period;
    Rises best = {0};
    /* Another level must do fairly well, and better by more than chance. */
    const double count = (double)rises->count;
    double needed = greater(regularity(rises, period, resolution), 0.3 * count) + 0.015 * count + 1;
    bool ok = true;
    for (size_t i = 0; ok && needed < most && i < COUNT_OF(levels); i++) {
        Rises other = {.low = rises->low, .high = rises->high, .level = levels[i]};
        ok = list_rises(series, power, &other);
        keep_one_a_period(&other, period);
        const double score = regularity(&other, period, resolution);
        if (score <= needed) {
            free(other.items);
            continue;
        }
        needed = score;
        free(best.items);
        best = other;
    }
    if (best.items) {
        best.lead = lead_of(&best, rises, period, scratch);
        best.each = rises->each;
        free(rises->items);
        *rises = best;
    }
    return ok;
}

/* An iteration is within four deviations of the median, give or take the meter's rounding. */
static void bound_lengths(Rises *rises, double period, double resolution, double *lengths)
{
    size_t count = 0;
    for (size_t i = 1; i < rises->count; i++) {
        lengths[count] = rises->items[i].time - rises->items[i - 1].time;
        count += lengths[count] > MIN_ITERATION * period && lengths[count] < MAX_ITERATION * period;
    }
    const double median = quantile(lengths, count, 0.5);
    for (size_t i = 0; i < count; i++)
        lengths[i] = fabs(lengths[i] - median);
    const double deviation = quantile(lengths, count, 0.75) / 1.15; /* as for normal noise */
    const double tolerance = fmax(4 * deviation + 1.5 * resolution, 0.12 * period);
    rises->shortest = fmax(median - tolerance, MIN_ITERATION * period);
    rises->longest = fmin(median + tolerance, MAX_ITERATION * period);
}

bool find_rises(const Series *series, double period, double resolution, Rises *rises)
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
    rises->level = MIDDLE_LEVEL;
    ok = list_rises(series, power, rises);
    keep_one_a_period(rises, period);
    if (ok)
        ok = try_other_levels(series, power, period, resolution, scratch, rises);
    bound_lengths(rises, period, resolution, scratch);
cleanup:
    free(power);
    free(scratch);
    free(ranges);
    return ok;
}
