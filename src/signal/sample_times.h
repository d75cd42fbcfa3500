/* When to sample an order parameter, so that the samples' mean is its mean over time.

   An order parameter ripples at the rate of locked jobs, and even samples can see that ripple at
   one phase for ever. So the span is cut into n equal parts, and part i gets k samples at its
   shares

       (j + frac((i + 1/2 - n/2)^2 / 2n)) / k,    j = 0 ... k - 1

   No frequency stays in step with that chirp. A ripple changes the mean by at most about its
   amplitude over sqrt(n), and by far less if it is slower than the samples. */
#pragma once

#include "base/common.h"

/* The k that resolves a ripple of one part. */
enum { DENSE_SAMPLES = 4 };

/* A span has at least this many parts, or else one for each period. */
enum { ENOUGH_PARTS = 200 };

typedef struct {
    double from, until;
    size_t parts;
} SampleTimes;

static inline SampleTimes sample_times(double from, double until, double interval, double period)
{
    const double parts =
        greater((until - from) / interval, lesser(ENOUGH_PARTS, (until - from) / period));
    return (SampleTimes){.from = from, .until = until, .parts = (size_t)greater(round(parts), 1)};
}

static inline double sample_time(SampleTimes times, size_t part, size_t j, size_t k)
{
    const double i = (double)part, n = (double)times.parts,
                 chirp = square(i + 0.5 - n / 2) / (2 * n);
    const double share = (i + ((double)j + chirp - floor(chirp)) / (double)k) / n;
    return lesser(times.from + share * (times.until - times.from), times.until);
}

/* The time of a row of a series. */
static inline double series_time(size_t row, double interval, double duration)
{
    return lesser((double)row * interval, duration);
}
