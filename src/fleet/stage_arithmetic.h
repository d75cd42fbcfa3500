/* The arithmetic of waveform.h and jitter.h that the CPU and the kernel share. */
#pragma once

#include "base/elementary.h"

/* Stages of one susceptibility share a clock, which reads the integral of 1 - sigma h. The first
   two clocks are always there, and have sigma = 1 and sigma = 0. */
enum { WORK_CLOCK, WALL_CLOCK, FIRST_PARTIAL_CLOCK, MAX_CLOCKS = FIRST_PARTIAL_CLOCK + 8 };

/* How long the leading stages and the last take when not throttled, and not waiting for a slot. */
typedef struct {
    double leading, last;
} Iteration;

/* The phase x, if the stage's clock has `left` to gain. In a leading stage that is
   duty (end - left / leading), and in the last 1 - (1 - duty) left / last. Tables choose between
   them, because a branch would be a toss-up from one job to the next. */
static inline double phase_before_end(size_t is_last, double end, double duty, double left,
                                      Iteration iteration)
{
    const double scale[] = {duty, 1}, share[] = {1, 1 - duty};
    const double length[] = {iteration.leading, iteration.last};
    return scale[is_last] * (end - share[is_last] * left / length[is_last]);
}

/* 1 - sigma h, from the speed 1 - h. It is exact where sigma is 0 or 1. */
static inline double speed_at(double susceptibility, double speed)
{
    return (1 - susceptibility) + susceptibility * speed;
}

/* The ratio makes up for what the sum rounds away. */
ALWAYS_INLINE double log_variance(double jitter)
{
    const double sum = 1 + square(jitter);
    return square(jitter) * (sum == 1 ? 1 : plain_log(sum) / (sum - 1));
}

ALWAYS_INLINE double jitter_factor(double variance, double z)
{
    return plain_exp(sqrt(variance) * z - variance / 2);
}

ALWAYS_INLINE Iteration jittered_iteration(Iteration nominal, double variance, double z)
{
    const double factor = jitter_factor(variance, z);
    return (Iteration){.leading = factor * nominal.leading, .last = factor * nominal.last};
}
