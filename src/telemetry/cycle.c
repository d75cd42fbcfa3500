#include "telemetry/cycle.h"

#include "telemetry/rises.h"
#include "telemetry/variogram.h"

#include <gsl/gsl_statistics_double.h>
#include <stdarg.h>
#include <stdio.h>

enum { MIN_SAMPLES = 16, MIN_ITERATIONS = 5, SAMPLES_A_PERIOD = 4, MAX_BRIDGED = 8 };

#define MIN_SWING 0.01        /* of the high level; a smaller swing is ripple */
#define MIN_MEDIAN_SWING 0.2  /* of the range of a cycle */
#define STEADY_RANGE 0.05     /* of the highest reading */
#define BRIEF_GAP 0.1         /* periods; such a gap hides no iteration */
#define MIN_HOLD 1.8          /* intervals, for a reading to count as held */
#define MAX_SHARE_MIDWAY 0.28 /* of the samples, for a cycle to have two clear levels */
#define PERIOD_TOLERANCE 0.1  /* between the variogram's period and the iterations' mean */
#define BRIDGE_TOLERANCE 0.2  /* periods */

void cycle_reject(Cycle *cycle, const char *format, ...)
{
    free(cycle->starts);
    *cycle = (Cycle){.period = NAN,
                     .duty = NAN,
                     .high = NAN,
                     .low = NAN,
                     .jitter = NAN,
                     .mean = NAN,
                     .resolution = cycle->resolution,
                     .slower = NAN};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cycle->reason, sizeof cycle->reason, format, arguments);
    va_end(arguments);
}

/* A sensor that refreshes more slowly than it is polled repeats each reading. So does a clean
   square wave, but that has few values. */
static double resolution_of(const Series *series)
{
    enum { ENOUGH = 512, MANY_VALUES = 16 };
    double holds[ENOUGH], values[MANY_VALUES], changed = NAN;
    size_t count = 0, distinct = 0;
    for (const Knot *at = series->samples + 1;
         at < series->samples + series->count && count < ENOUGH; at++) {
        if (at->y == at[-1].y)
            continue;
        if (!isnan(changed))
            holds[count++] = at->x - changed;
        changed = at->x;
        size_t known = 0;
        while (known < distinct && values[known] != at->y)
            known++;
        if (known == distinct && distinct < MANY_VALUES)
            values[distinct++] = at->y;
    }
    const double hold = quantile(holds, count, 0.25);
    if (distinct < MANY_VALUES || hold <= MIN_HOLD * series->interval)
        return series->interval;
    /* Each hold is a whole number of polls, so only their mean is the sensor's own interval. */
    double sum = 0, single = 0;
    for (size_t i = 0; i < count; i++)
        if (holds[i] < 1.75 * hold) {
            sum += holds[i];
            single++;
        }
    return sum / single;
}

static bool has_gap(const Series *series, const Rise *start)
{
    for (size_t i = start->sample; i < start[1].sample; i++)
        if (series_step(series, i + 1) > series->gap)
            return true;
    return false;
}

static bool is_iteration(const Series *series, const Rises *rises, const Rise *start)
{
    const double length = start[1].time - start->time;
    return length > rises->shortest && length < rises->longest && !has_gap(series, start);
}

/* The medians above and below the middle. A long stage at the middle would hold them both, and
   hide the swing, so the means stand in then. */
static void set_levels(Cycle *cycle, const Rises *rises, double *highs, size_t high_count,
                       double *lows, size_t low_count)
{
    cycle->high = quantile(highs, high_count, 0.5);
    cycle->low = quantile(lows, low_count, 0.5);
    if (cycle->high - cycle->low < MIN_MEDIAN_SWING * (rises->high - rises->low)) {
        cycle->high = gsl_stats_mean(highs, 1, high_count);
        cycle->low = gsl_stats_mean(lows, 1, low_count);
    }
}

/* Returns the spread of the iterations' lengths, less what sampling adds, over their mean. `values`
   is scratch for the high samples, from its start, and the low ones, from its end. */
static double measure_iterations(Cycle *cycle, const Series *series, const Rises *rises,
                                 double *values)
{
    double time = 0, squares = 0, high_for = 0, energy = 0, midway = 0;
    size_t highs = 0, lows = 0;
    for (size_t k = 0; k + 1 < rises->count; k++) {
        const Rise *start = &rises->items[k];
        if (!is_iteration(series, rises, start))
            continue;
        cycle->iterations++;
        time += start[1].time - start->time;
        squares += square(start[1].time - start->time);
        high_for += start->high_for;
        for (size_t i = start->sample; i < start[1].sample; i++) {
            const double power = series->samples[i].y;
            const double height = (power - rises->low) / (rises->high - rises->low);
            if (height > 0.5)
                values[highs++] = power;
            else
                values[series->count - ++lows] = power;
            midway += fabs(height - 0.5) < 0.25;
            energy += power;
        }
    }
    if (cycle->iterations == 0)
        return NAN;
    const double count = (double)cycle->iterations, samples = (double)(highs + lows);
    cycle->period = time / count;
    const double duty = rises->level == MIDDLE_LEVEL ? high_for / time : (double)highs / samples;
    cycle->duty = clamp(duty, 0.001, 0.999);
    cycle->lead = rises->lead / cycle->period;
    set_levels(cycle, rises, values, highs, values + series->count - lows, lows);
    cycle->mean = energy / samples;
    cycle->is_rounded = midway > MAX_SHARE_MIDWAY * samples;
    const double variance = squares / count - square(cycle->period) - square(cycle->resolution) / 4;
    return sqrt(greater(variance, 0)) / cycle->period;
}

/* 1 as a rule, more across a gap or a missed rise, and 0 across a pause. */
static double iterations_between(const Series *series, const Rises *rises, const Rise *start,
                                 double period)
{
    const double periods = (start[1].time - start->time) / period, whole = round(periods);
    if (is_iteration(series, rises, start))
        return 1;
    const bool may_bridge = whole == 2 || (whole <= MAX_BRIDGED && has_gap(series, start));
    return may_bridge && fabs(periods - whole) < BRIDGE_TOLERANCE ? whole : 0;
}

static bool list_starts(Cycle *cycle, const Series *series, const Rises *rises)
{
    cycle->starts = malloc(rises->count * sizeof *cycle->starts);
    if (!cycle->starts)
        return false;
    cycle->starts[0] = (IterationStart){.time = rises->items->time};
    for (size_t i = 1; i < rises->count; i++) {
        const IterationStart *last = &cycle->starts[i - 1];
        const double passed =
            iterations_between(series, rises, &rises->items[i - 1], cycle->period);
        cycle->starts[i] = (IterationStart){.time = rises->items[i].time,
                                            .number = passed > 0 ? last->number + passed : 0,
                                            .stretch = last->stretch + (passed == 0)};
    }
    cycle->start_count = rises->count;
    return true;
}

/* Noise that drifts can repeat a few times by chance, so the fewer the iterations, the more alike
   they must be. */
static bool is_irregular(const Cycle *cycle, const Rises *rises, Repetition repetition,
                         double spread)
{
    const double count = (double)cycle->iterations;
    const double min_count = greater(0.4 * (double)rises->count, MIN_ITERATIONS);
    const double max_spread = lesser(0.012 * count, 0.2), max_residue = 1 - 1.8 / sqrt(count);
    return count < min_count || spread > max_spread || repetition.residue > max_residue ||
           fabs(cycle->period / repetition.period - 1) > PERIOD_TOLERANCE;
}

static void reject_if_doubtful(Cycle *cycle, const Rises *rises, Repetition repetition,
                               double spread)
{
    /* A cycle of two and a half samples repeats every five, with two rises. */
    const double shortest = (SAMPLES_A_PERIOD - 0.1) * rises->each * cycle->resolution;
    if (rises->high - rises->low < MIN_SWING * rises->high ||
        cycle->high - cycle->low < MIN_SWING * cycle->high)
        cycle_reject(cycle, "the power is steady, but for a ripple of under %.0f%%",
                     100 * MIN_SWING);
    else if (repetition.period < shortest)
        cycle_reject(cycle, "it varies too fast for readings %.2g s apart to resolve",
                     cycle->resolution);
    else if (cycle->iterations < MIN_ITERATIONS && rises->count <= MIN_ITERATIONS + 1)
        cycle_reject(
            cycle,
            "too few cycles to trust; what looks like one of %.3g s may be pauses, or an alias",
            repetition.period);
    else if (is_irregular(cycle, rises, repetition, spread))
        cycle_reject(cycle, "its rises and falls are not regular");
}

static void explain_no_repetition(Cycle *cycle, const Series *series)
{
    double low = INFINITY, high = 0;
    for (size_t i = 0; i < series->count; i++) {
        low = lesser(low, series->samples[i].y);
        high = greater(high, series->samples[i].y);
    }
    cycle_reject(cycle, high - low <= STEADY_RANGE * high ? "the power is steady"
                                                          : "the power does not repeat");
}

bool cycle_measure(const Series *series, PeriodRange range, Cycle *cycle)
{
    *cycle = (Cycle){.resolution = series->interval};
    if (series->count < MIN_SAMPLES) {
        cycle_reject(cycle, "there are only %zu readings", series->count);
        return true;
    }
    cycle->resolution = resolution_of(series);
    Repetition repetition;
    if (!find_repetition(series, range.min, range.max, &repetition))
        return false;
    if (isnan(repetition.period)) {
        explain_no_repetition(cycle, series);
        return true;
    }
    cycle->period = repetition.period;
    cycle->slower = repetition.slower;
    Series bridged = *series;
    bridged.gap = greater(series->gap, BRIEF_GAP * repetition.period);
    Rises rises = {0};
    double *values = malloc(series->count * sizeof *values);
    bool ok = values && find_rises(&bridged, repetition.period, cycle->resolution, &rises);
    if (!ok)
        goto cleanup;
    const double spread = measure_iterations(cycle, &bridged, &rises, values);
    reject_if_doubtful(cycle, &rises, repetition, spread);
    if (!has_cycle(cycle))
        goto cleanup;
    ok = list_starts(cycle, &bridged, &rises);
    IterationTiming timing = {.starts = cycle->starts,
                              .start_count = cycle->start_count,
                              .resolution = cycle->resolution,
                              .period = cycle->period,
                              .jitter = spread};
    time_iterations(&timing);
    cycle->period = timing.period;
    cycle->jitter = timing.jitter;
cleanup:
    free(values);
    free(rises.items);
    return ok;
}

CyclePhase cycle_phase(const Cycle *cycle, double time, size_t *cursor)
{
    while (*cursor + 1 < cycle->start_count && cycle->starts[*cursor + 1].time <= time)
        ++*cursor;
    if (*cursor + 1 >= cycle->start_count)
        return (CyclePhase){.cycles = NAN};
    const IterationStart *a = &cycle->starts[*cursor], *b = a + 1;
    if (time < a->time || a->stretch != b->stretch)
        return (CyclePhase){.cycles = NAN};
    const double since = (b->number - a->number) * (time - a->time) / (b->time - a->time);
    return (CyclePhase){.cycles = a->number + since + cycle->lead, .stretch = a->stretch};
}
