#include "telemetry/timing.h"

enum { MIN_TIMED = 16, MAX_SPAN = 8 };

/* Readings squared, by which the rounding in a log may pass its expected variance. */
#define ROUNDING_SLACK 0.02

static bool is_inner(const IterationTiming *timing, size_t start)
{
    return is_inner_iteration(timing->starts, timing->start_count, start);
}

/* The mean square error of the time that so many iterations take; NaN if under half of them
   start such a run. */
static double timing_variance(const IterationTiming *timing, size_t span)
{
    double sum = 0, count = 0, inner = 0;
    for (size_t i = 0, run = 0; i < timing->start_count; i++) {
        if (run >= span) {
            const double time = timing->starts[i].time - timing->starts[i - span].time;
            sum += square(time - (double)span * timing->period);
            count++;
        }
        run = is_inner(timing, i) ? run + 1 : 0;
        inner += run > 0;
    }
    return 2 * count >= inner ? sum / count : NAN;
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

/* 1 if every iteration takes a whole number of readings, and 0 if they are no nearer to one than
   their variance or chance puts them. */
static double share_rounded(const IterationTiming *timing, double variance)
{
    double squares = 0, count = 0;
    for (size_t i = 0; i < timing->start_count; i++)
        if (is_inner(timing, i)) {
            const double length = timing->starts[i + 1].time - timing->starts[i].time;
            squares += square(remainder(length, timing->resolution));
            count++;
        }
    return fmax(1 - squares / count / lesser(variance, square(timing->resolution) / 12), 0);
}

/* Jitter adds up over iterations, and the error in timing an edge does not. Rounding can seem to,
   as a period near a whole number of readings drifts slowly through them. A meter that averages
   rounds less, so as much is taken off as the single iterations show or leave room for. */
static double variance_gained(const IterationTiming *timing, size_t span)
{
    enum { ROUNDS = 16 };
    const double one = timing_variance(timing, 1), many = timing_variance(timing, span);
    if (isnan(many))
        return NAN;
    const double shown = share_rounded(timing, one);
    double gained = 0;
    for (size_t i = 0; i < ROUNDS; i++) {
        const double rounding = rounding_variance(timing, 1, gained);
        const double more = rounding_variance(timing, span, gained) - rounding;
        const double share = clamp(one / rounding, shown, 1);
        gained = greater(many - one - share * more, 0) / (double)(span - 1);
        if (gained * (double)(span - 1) < ROUNDING_SLACK * shown * square(timing->resolution))
            return 0;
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
