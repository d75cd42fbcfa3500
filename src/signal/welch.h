/* Welch's (1967) estimate of a spectrum, taken as the samples come, so that its memory does not
   grow with their number. Hann window, half overlap, and the mean of the whole signal removed. */
#pragma once

#include "base/common.h"

typedef struct Welch Welch;

/* `size` samples make a segment. If fewer are expected in all, the window shrinks to fit them and
   the frequencies stay the same. NULL if memory is short. */
Welch *welch_new(size_t size, size_t expected, double interval);
void welch_free(Welch *welch);

/* A NaN is a gap, after which a new segment starts. */
void welch_add(Welch *welch, double sample);

static inline size_t welch_bins(size_t size)
{
    return size / 2 + 1;
}

/* Ends the estimate. The one-sided density, whose sum times the bin width is the variance, lasts
   until welch_free. */
const double *welch_finish(Welch *welch);

/* After welch_finish: the variance between two frequencies, corrected for each sample's being the
   mean over its interval. */
double welch_band_variance(const Welch *welch, double low, double high);
