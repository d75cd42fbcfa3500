/* The Fourier series of a job's gate, exact where it vanishes. For the duty d,

       c_m = (1 - e^(-2 pi i m d)) / (2 pi i m) */
#pragma once

#include "base/common.h"

#include <complex.h>

/* e^(2 pi i cycles), with whole and half cycles exactly real: whether a harmonic couples at all,
   or attracts at a delay of half a period, must not hang on rounding. */
static inline double complex unit_phasor(double cycles)
{
    const double halves = round(2 * cycles);
    if (fabs(2 * cycles - halves) <= 1e-13 * greater(fabs(halves), 1))
        return fmod(halves, 2) == 0 ? 1 : -1;
    return cexp(TWO_PI * I * (cycles - round(cycles)));
}

/* c_m */
static inline double complex gate_coefficient(double duty, size_t harmonic)
{
    const double m = (double)harmonic;
    return (1 - unit_phasor(-m * duty)) / (TWO_PI * I * m);
}

/* |c_m|^2 */
static inline double gate_strength(double duty, size_t harmonic)
{
    return square(cabs(gate_coefficient(duty, harmonic)));
}
