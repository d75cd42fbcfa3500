/* What a job sends to the throttle, and how it responds to it, at a steady speed s. In stage k,
   over theta from a_k to b_k,

       it sends     l_k q(s_k) / q(s)
       it responds  sigma_k s / s_k

   Both are the gate of a two-level job: 1 while it computes, and otherwise 0. Their Fourier
   coefficients, which are exact where they vanish, are

       c_m = sum of value_k (e^(-2 pi i m a_k) - e^(-2 pi i m b_k)) / (2 pi i m) */
#pragma once

#include "control/operating_point.h"
#include "fleet/phase.h"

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

typedef struct {
    StageBounds bounds;
    double sent[MAX_STAGES], response[MAX_STAGES];
} Gates;

void gates_at(Gates *gates, const Waveform *waveform, double duty, const SteadyState *steady);

/* c_m of `sent` or of `response`. */
double complex gate_coefficient(const Gates *gates, const double *values, size_t harmonic);

/* c_m of what is sent, times the conjugate of c_m of the response. It is exactly real if the two
   are one curve. A positive angle means that power comes early, which acts as a negative delay. */
double complex gate_strength(const Gates *gates, size_t harmonic);

/* The mean of `sent` or of `response` over theta. */
double gate_mean(const Gates *gates, const double *values);

/* The sum of the sizes of its steps, round the cycle. */
double gate_variation(const Gates *gates, const double *values);

/* Whether what is sent is a constant plus a multiple, not negative, of the response. */
bool gates_are_one_curve(const Gates *gates);
