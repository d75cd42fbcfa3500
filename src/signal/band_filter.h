/* A causal band filter: a second-order Butterworth high-pass, and then a low-pass like it, each by
   the bilinear transform with its corner in the right place. Well below the sampling rate,

       |H(f)|^2 = 1 / ((1 + (low / f)^4) (1 + (f / high)^4)) */
#pragma once

#include "base/common.h"

typedef struct {
    double b0, b1, b2, a1, a2;
    double z1, z2; /* the state, in transposed direct form II */
} Biquad;

typedef struct {
    Biquad high_pass, low_pass;
} BandFilter;

/* At rest. A corner at 0, or at the Nyquist frequency, is left out. */
BandFilter band_filter_for(double low, double high, double interval);

static inline double biquad_step(Biquad *section, double input)
{
    const double output = section->b0 * input + section->z1;
    section->z1 = section->b1 * input - section->a1 * output + section->z2;
    section->z2 = section->b2 * input - section->a2 * output;
    return output;
}

static inline double band_filter_step(BandFilter *filter, double input)
{
    return biquad_step(&filter->low_pass, biquad_step(&filter->high_pass, input));
}
