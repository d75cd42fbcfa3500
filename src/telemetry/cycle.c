#include "telemetry/cycle.h"

#include "telemetry/edges.h"
#include "telemetry/period.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum { LEAST_SAMPLES = 16, LEAST_ITERATIONS = 5, SAMPLES_A_PERIOD = 4, MOST_BRIDGED = 8 };

/* Of the high level. A smaller swing is ripple. */
#define LEAST_SWING 0.05

void reject_cycle(Cycle *cycle, const char *format, ...)
{
    free(cycle->beats);
    *cycle = (Cycle){NAN, NAN, NAN, NAN, NAN, NAN, .resolution = cycle->resolution, .slower = NAN};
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
    return distinct == MANY_VALUES && hold > 1.8 * series->interval ? hold : series->interval;
}

static bool has_gap(const Series *series, const Start *start)
{
    for (size_t i = start->sample; i < start[1].sample; i++)
        if (series->samples[i + 1].x - series->samples[i].x > series->gap)
            return true;
    return false;
}

static bool is_iteration(const Series *series, const Start *start, double period)
{
    const double length = start[1].time - start->time;
    return length > 0.6 * period && length < 1.5 * period && !has_gap(series, start);
}

typedef struct {
    double time, squares, high_for, energy;
    size_t highs, lows, between;
    double *values; /* the high ones from its start, and the low ones from its end */
} Tally;

static void count_iteration(Tally *tally, const Series *series, const Starts *starts,
                            const Start *start)
{
    const double length = start[1].time - start->time, swing = starts->high - starts->low;
    tally->time += length;
    tally->squares += square(length);
    tally->high_for += start->high_for;
    for (size_t i = start->sample; i < start[1].sample; i++) {
        const double power = series->samples[i].y, height = (power - starts->low) / swing;
        tally->values[height > 0.5 ? tally->highs++ : series->count - ++tally->lows] = power;
        tally->between += fabs(height - 0.5) < 0.25;
        tally->energy += power;
    }
}

/* Returns the spread of the iterations' lengths, less what sampling adds, over their mean. */
static double measure_iterations(Cycle *cycle, const Series *series, const Starts *starts,
                                 double *values)
{
    Tally tally = {.values = values};
    for (size_t i = 0; i + 1 < starts->count; i++)
        if (is_iteration(series, &starts->items[i], cycle->period)) {
            count_iteration(&tally, series, starts, &starts->items[i]);
            cycle->iterations++;
        }
    const double count = (double)cycle->iterations, samples = (double)(tally.highs + tally.lows);
    if (cycle->iterations == 0)
        return NAN;
    cycle->period = tally.time / count;
    cycle->duty = clamp(tally.high_for / tally.time, 0.001, 0.999);
    cycle->high = quantile(values, tally.highs, 0.5);
    cycle->low = quantile(values + series->count - tally.lows, tally.lows, 0.5);
    cycle->mean = tally.energy / samples;
    cycle->active = tally.time / (series->samples[series->count - 1].x - series->samples->x);
    cycle->is_rounded = (double)tally.between > 0.28 * samples;
    const double variance =
        tally.squares / count - square(cycle->period) - square(cycle->resolution) / 4;
    return sqrt(greater(variance, 0)) / cycle->period;
}

/* Iterations between two starts: 1 as a rule, more across a gap or a missed edge, 0 across a pause.
 */
static double iterations_between(const Series *series, const Start *start, double period)
{
    const double periods = (start[1].time - start->time) / period, whole = round(periods);
    if (is_iteration(series, start, period))
        return 1;
    const bool may_bridge = whole == 2 || (whole <= MOST_BRIDGED && has_gap(series, start));
    return may_bridge && fabs(periods - whole) < 0.2 ? whole : 0;
}

static bool list_beats(Cycle *cycle, const Series *series, const Starts *starts)
{
    cycle->beats = malloc(starts->count * sizeof *cycle->beats);
    if (!cycle->beats)
        return false;
    cycle->beats[0] = (Beat){starts->items->time, 0, 0};
    for (size_t i = 1; i < starts->count; i++) {
        const Beat *last = &cycle->beats[i - 1];
        const double passed = iterations_between(series, &starts->items[i - 1], cycle->period);
        cycle->beats[i] = (Beat){starts->items[i].time, passed > 0 ? last->number + passed : 0,
                                 last->run + (passed == 0)};
    }
    cycle->beat_count = starts->count;
    return true;
}

/* The mean square error of the time that so many iterations take; NaN if none is seen. */
static double wander(const Cycle *cycle, size_t span)
{
    double sum = 0, count = 0;
    for (const Beat *a = cycle->beats, *b = a + span; b < cycle->beats + cycle->beat_count;
         a++, b++)
        if (a->run == b->run && b->number - a->number == (double)span) {
            sum += square(b->time - a->time - (double)span * cycle->period);
            count++;
        }
    return sum / count;
}

/* Jitter adds up over iterations, and the error in timing an edge does not. */
static double jitter_of(const Cycle *cycle, double spread)
{
    const size_t span = min_size(cycle->iterations / 8, 8);
    const double gained =
        span >= 2 ? (wander(cycle, span) - wander(cycle, 1)) / (double)(span - 1) : NAN;
    return isnan(gained) ? spread : lesser(sqrt(greater(gained, 0)) / cycle->period, 1);
}

/* Noise that drifts can repeat a few times by chance, so the fewer the iterations, the more alike
   they must be. */
static bool check_iterations(Cycle *cycle, const Starts *starts, Repetition repetition,
                             double spread)
{
    const double count = (double)cycle->iterations;
    /* A cycle of two and a half samples repeats every five, with two rises. */
    const double rises =
        greater(floor((double)starts->rises / (double)max_size(starts->count, 1) + 0.3), 1);
    if (starts->high - starts->low < LEAST_SWING * starts->high ||
        cycle->high - cycle->low < LEAST_SWING * cycle->high)
        reject_cycle(cycle, "the power is steady, but for a ripple of under %.0f%%",
                     100 * LEAST_SWING);
    else if (repetition.period < (SAMPLES_A_PERIOD - 0.1) * rises * cycle->resolution)
        reject_cycle(cycle, "it varies too fast for readings %.2g s apart to resolve",
                     cycle->resolution);
    else if (count < LEAST_ITERATIONS && starts->count <= LEAST_ITERATIONS + 1)
        reject_cycle(
            cycle,
            "too few cycles to trust; what looks like one of %.3g s may be pauses, or an alias",
            repetition.period);
    else if (count < LEAST_ITERATIONS || count < 0.4 * (double)starts->count ||
             spread > lesser(0.012 * count, 0.2) || repetition.residue > 1 - 1.8 / sqrt(count) ||
             fabs(cycle->period / repetition.period - 1) > 0.1)
        reject_cycle(cycle, "its rises and falls are not regular");
    return !cycle->reason[0];
}

static void explain_no_repetition(Cycle *cycle, const Series *series)
{
    double low = INFINITY, high = 0;
    for (size_t i = 0; i < series->count; i++) {
        low = lesser(low, series->samples[i].y);
        high = greater(high, series->samples[i].y);
    }
    reject_cycle(cycle, high - low <= LEAST_SWING * high ? "the power is steady"
                                                         : "the power does not repeat");
}

bool cycle_within(const Series *series, PeriodRange range, Cycle *cycle)
{
    *cycle = (Cycle){.resolution = series->interval};
    if (series->count < LEAST_SAMPLES) {
        reject_cycle(cycle, "there are only %zu readings", series->count);
        return true;
    }
    cycle->resolution = resolution_of(series);
    Repetition repetition;
    if (!find_repetition(series, range.least, range.most, &repetition))
        return false;
    if (isnan(repetition.period)) {
        explain_no_repetition(cycle, series);
        return true;
    }
    Starts starts;
    cycle->period = repetition.period;
    cycle->slower = repetition.slower;
    bool ok = find_starts(series, repetition.period, &starts);
    double *values = ok ? malloc(series->count * sizeof *values) : NULL;
    ok = values != NULL;
    const double spread = ok ? measure_iterations(cycle, series, &starts, values) : NAN;
    if (ok && check_iterations(cycle, &starts, repetition, spread) &&
        (ok = list_beats(cycle, series, &starts)))
        cycle->jitter = jitter_of(cycle, spread);
    free(values);
    free(starts.items);
    return ok;
}

Phase phase_at(const Cycle *cycle, double time, size_t *cursor)
{
    while (*cursor + 1 < cycle->beat_count && cycle->beats[*cursor + 1].time <= time)
        ++*cursor;
    if (*cursor + 1 >= cycle->beat_count)
        return (Phase){NAN, 0};
    const Beat *a = &cycle->beats[*cursor];
    if (time < a->time || a->run != a[1].run)
        return (Phase){NAN, 0};
    return (Phase){a->number + (a[1].number - a->number) * (time - a->time) / (a[1].time - a->time),
                   a->run};
}
