#include "telemetry/cycle_search.h"

#include "text/words.h"

#define MIN_PAUSE 1.0   /* seconds */
#define RAMP 0.5        /* seconds, into a pause or out of it */
#define IDLE_HEIGHT 0.4 /* of the range of power */

#define SLOW_INTERVAL 1.5     /* seconds; most iterations take under four of these */
#define MIN_PAUSE_PERIOD 60.0 /* seconds */
#define MAX_PERIOD 300.0
#define BRIEF_DIP 0.2 /* of a period */

enum { PARTS = 3, MIN_RATIO = 8 };

/* Leaves gaps where the power stays low, and where it ramps to and from there. */
static void drop_idle(const Series *series, double threshold, Series *busy)
{
    const Knot *end = series->samples + series->count;
    double resume = -INFINITY;
    for (const Knot *at = series->samples, *next; at < end; at = next) {
        for (next = at + 1; at->y < threshold && next < end && next->y < threshold;)
            next++;
        if (next[-1].x - at->x >= MIN_PAUSE) {
            while (busy->count > 0 && busy->samples[busy->count - 1].x > at->x - RAMP)
                busy->count--;
            resume = next[-1].x + RAMP;
        }
        for (; at < next; at++)
            if (at->x >= resume)
                busy->samples[busy->count++] = *at;
    }
}

/* A deep drop swamps a shallow cycle in the variogram. A long cycle with one MIN_RATIO times as
   fast in its high part is a rhythm of pauses. */
static bool look_between_pauses(const Series *series, PeriodRange range, Cycle *cycle)
{
    Series busy = {.interval = series->interval, .gap = series->gap};
    busy.samples = malloc(series->count * sizeof(Knot));
    if (!busy.samples)
        return false;
    double *powers = (double *)busy.samples;
    for (size_t i = 0; i < series->count; i++)
        powers[i] = series->samples[i].y;
    const double low = quantile(powers, series->count, 0.005);
    const double high = quantile(powers, series->count, 0.98);
    drop_idle(series, low + IDLE_HEIGHT * (high - low), &busy);

    Cycle inner = {.period = NAN};
    range.max = fmin(range.max, cycle->period / MIN_RATIO);
    bool ok = true;
    if (busy.count < series->count)
        ok = cycle_measure(&busy, range, &inner);
    if (ok && time_cycling(&inner) > 0.5 * (double)busy.count * series->interval) {
        inner.slower = cycle->period;
        free(cycle->starts);
        *cycle = inner;
    } else {
        free(inner.starts);
    }
    free(busy.samples);
    return ok;
}

/* The period may have changed on the way. */
static bool look_in_parts(const Series *series, PeriodRange range, Cycle *cycle)
{
    Series part = *series;
    part.count /= PARTS;
    for (size_t i = 0; i < PARTS; i++, part.samples += part.count) {
        Cycle found;
        if (!cycle_measure(&part, range, &found))
            return false;
        if (found.iterations < FEW_ITERATIONS || time_cycling(&found) <= time_cycling(cycle)) {
            free(found.starts);
            continue;
        }
        free(cycle->starts); // NOLINT(clang-analyzer-unix.Malloc): each part has its own starts
        *cycle = found;
        cycle->is_partial = true;
    }
    return true;
}

/* Iterations that are too fast for the logger, or too smooth, leave only the checkpoints to see. */
static bool is_only_pauses(const Cycle *cycle, double interval)
{
    return cycle->period > MIN_PAUSE_PERIOD &&
           (interval > SLOW_INTERVAL || cycle->duty > 1 - BRIEF_DIP || cycle->period > MAX_PERIOD);
}

static void explain_no_iterations(Cycle *cycle, double interval, PeriodRange range)
{
    Phrase reason = {"no iterations show"};
    if (interval > SLOW_INTERVAL)
        reason = phrase_format("readings %.3g s apart are too slow to show iterations", interval);
    const double period = cycle->period;
    if (!has_cycle(cycle) && interval > SLOW_INTERVAL) {
        cycle_reject(cycle, "%s", reason.text);
    } else if (!range.is_given && is_only_pauses(cycle, interval)) {
        cycle_reject(cycle,
                     "%s; it pauses every %.0f s (if that is the iteration, set --min-period)",
                     reason.text, period);
        cycle->slower = period;
    }
}

bool find_cycle(const Series *series, PeriodRange range, Cycle *cycle)
{
    if (!cycle_measure(series, range, cycle))
        return false;
    const bool is_short = cycle->period < LONG_ITERATION;
    if (!is_short && !look_between_pauses(series, range, cycle))
        return false;
    if (!has_cycle(cycle) && !look_in_parts(series, range, cycle))
        return false;
    explain_no_iterations(cycle, series->interval, range);
    if (has_cycle(cycle))
        cycle->active = lesser(time_cycling(cycle) / series_duration(series), 1);
    return true;
}
