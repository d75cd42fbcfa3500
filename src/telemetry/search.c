/* Where in a series to look for its cycle: in the whole, then without its idle stretches, then in
   its parts. */
#include "telemetry/cycle.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A cycle longer than this, with a much faster one in its high part, is a rhythm of pauses. */
#define LONG_ITERATION 15.0
#define LEAST_PAUSE 1.0
#define RAMP 0.5

enum { PARTS = 3, LEAST_RATIO = 8 };

static double span_of(const Series *series)
{
    return series->samples[series->count - 1].x - series->samples->x;
}

/* Leaves gaps where the power stays low, and where it ramps to and from there. */
static void drop_idle(const Series *series, double threshold, Series *busy)
{
    const Knot *end = series->samples + series->count;
    double resume = -INFINITY;
    for (const Knot *at = series->samples, *next; at < end; at = next) {
        for (next = at + 1; at->y < threshold && next < end && next->y < threshold;)
            next++;
        if (next[-1].x - at->x >= LEAST_PAUSE) {
            while (busy->count > 0 && busy->samples[busy->count - 1].x > at->x - RAMP)
                busy->count--;
            resume = next[-1].x + RAMP;
        }
        for (; at < next; at++)
            if (at->x >= resume)
                busy->samples[busy->count++] = *at;
    }
}

/* A deep drop swamps a shallow cycle in the variogram. */
static bool look_between_pauses(const Series *series, PeriodRange range, Cycle *cycle)
{
    Series busy = {malloc(series->count * sizeof(Knot)), 0, 0, series->interval, series->gap};
    if (!busy.samples)
        return false;
    double *powers = (double *)busy.samples;
    for (size_t i = 0; i < series->count; i++)
        powers[i] = series->samples[i].y;
    const double low = quantile(powers, series->count, 0.005),
                 high = quantile(powers, series->count, 0.98);
    drop_idle(series, low + 0.4 * (high - low), &busy);

    Cycle inner = {.period = NAN};
    range.most = fmin(range.most, cycle->period / LEAST_RATIO);
    const bool ok = busy.count == series->count || cycle_within(&busy, range, &inner);
    if (ok &&
        (double)inner.iterations * inner.period > 0.5 * (double)busy.count * series->interval) {
        inner.active *= span_of(&busy) / span_of(series);
        inner.slower = cycle->period;
        free(cycle->beats);
        *cycle = inner;
    } else {
        free(inner.beats);
    }
    free(busy.samples);
    return ok;
}

/* The period may have changed on the way. */
static bool look_in_parts(const Series *series, PeriodRange range, Cycle *cycle)
{
    for (size_t i = 0; i < PARTS; i++) {
        const Series part = {series->samples + i * (series->count / PARTS), series->count / PARTS,
                             0, series->interval, series->gap};
        Cycle found;
        if (!cycle_within(&part, range, &found))
            return false;
        found.active *= found.iterations > 0 ? span_of(&part) / span_of(series) : 0;
        if (found.iterations < FEW_ITERATIONS || found.active <= cycle->active) {
            free(found.beats);
            continue;
        }
        free(cycle->beats); // NOLINT(clang-analyzer-unix.Malloc): each part has its own beats
        *cycle = found;
        cycle->is_partial = true;
    }
    return true;
}

bool find_cycle(const Series *series, PeriodRange range, Cycle *cycle)
{
    return cycle_within(series, range, cycle) &&
           (cycle->period < LONG_ITERATION || look_between_pauses(series, range, cycle)) &&
           (!isnan(cycle->period) || look_in_parts(series, range, cycle));
}
