/* The sums behind the order parameters (Daido 1992), r_m = | sum of w_i exp(2 pi i m theta_i) |. */
#pragma once

#include "scenario/settings.h"
#include "signal/phasors_f32.h"

#include <complex.h>

/* order_add takes at most a batch, which stays in the first cache, and reads whole lanes. */
enum { ORDER_BATCH = 512 };

/* This many harmonics are always summed, in one loop. */
enum { FUSED_HARMONICS = 4 };

/* A phase less the nearest whole cycle, which is all that an order parameter depends on. */
static inline float within_cycle(double cycles)
{
    const double rounder = 0x1.8p52;
    return (float)(cycles - ((cycles + rounder) - rounder));
}

/* Jobs, padded with weights of 0 to whole lanes. */
typedef struct {
    size_t count;
    const float *theta; /* from 0 to 1 */
    const float *weight;
    const float *twist_re, *twist_im; /* a phasor for each; NULL for no twisted sum */
} PhaseBatch;

typedef struct {
    double complex harmonics[MAX_HARMONICS], twisted;
    double weight; /* for a caller that needs the sum of the weights; order_add leaves it alone */
} OrderSums;

/* Adds w e^(2 pi i m (theta - 1/2)) over the batch to harmonics[m - 1], to 1e-6 m of the weight,
   for m up to `harmonics` and at least FUSED_HARMONICS. The twisted sum is the first's, with each
   job turned by its phasor. */
void order_add(const PhaseBatch *batch, size_t harmonics, OrderSums *sums);

/* Turns phases within half a cycle of 0, in `re`, into their phasors. It takes whole lanes. */
void phases_to_phasors(float *re, float *im, size_t count);
