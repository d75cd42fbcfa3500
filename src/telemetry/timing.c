#include "telemetry/timing.h"

enum { MIN_TIMED = 16, MAX_SPAN = 8 };

/* The rise next to a pause may be another stage's than the rest are. */
static bool is_inner(const IterationTiming *timing, size_t start)
{
    for (size_t i = 0; start > 0 && i < 3; i++)
        if (!is_one_iteration(timing->starts, timing->start_count, start + i - 1))
            return false;
    return start > 0;
}

/* The mean square error of the time that so many iterations take; NaN if none is seen. */
static double timing_variance(const IterationTiming *timing, size_t span)
{
    double sum = 0, count = 0;
    for (size_t i = 0, run = 0; i < timing->start_count; i++) {
        if (run >= span) {
            const double time = timing->starts[i].time - timing->starts[i - span].time;
            sum += square(time - (double)span * timing->period);
            count++;
        }
        run = is_inner(timing, i) ? run + 1 : 0;
    }
    return sum / count;
}

/* What rounding both of its ends to the meter's readings adds to the variance of that time. It is
   f (1 - f) readings squared for a time of n + f readings, here as a Fourier series that the jitter
   smooths. */
static double rounding_variance(const IterationTiming *timing, size_t span, double variance_each)
{
    enum { TERMS = 64 };
    const double readings = (double)span * timing->period / timing->resolution;
    const double blur = 2 * square(PI / timing->resolution) * (double)span * variance_each;
    double sum = 1.0 / 6;
    for (size_t term = 1; term <= TERMS; term++) {
        const double m = (double)term;
        sum -= cos(TWO_PI * m * readings) * exp(-blur * square(m)) / square(PI * m);
    }
    return square(timing->resolution) * sum;
}

/* Jitter adds up over iterations, and the error in timing an edge does not. Rounding can seem to,
   as a period near a whole number of readings drifts slowly through them. A meter that averages
   rounds less, which the variance of one iteration shows. */
static double variance_gained(const IterationTiming *timing, size_t span)
{
    enum { ROUNDS = 16 };
    const double one = timing_variance(timing, 1), many = timing_variance(timing, span);
    if (isnan(many))
        return NAN;
    double gained = 0;
    for (size_t i = 0; i < ROUNDS; i++) {
        const double rounding = rounding_variance(timing, 1, gained);
        const double more = rounding_variance(timing, span, gained) - rounding;
        gained = greater(many - one - lesser(one / rounding, 1) * more, 0) / (double)(span - 1);
    }
    return gained;
}

void time_iterations(IterationTiming *timing)
{
    size_t count = 0;
    double time = 0;
    for (size_t i = 0; i < timing->start_count; i++)
        if (is_inner(timing, i)) {
            time += timing->starts[i + 1].time - timing->starts[i].time;
            count++;
        }
    if (count < MIN_TIMED)
        return;
    timing->period = time / (double)count;
    for (size_t span = min_size(count / 8, MAX_SPAN); span >= 2; span--) {
        const double gained = variance_gained(timing, span);
        if (!isnan(gained)) {
            timing->jitter = lesser(sqrt(gained) / timing->period, 1);
            return;
        }
    }
}
