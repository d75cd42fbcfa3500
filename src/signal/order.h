/* Order parameters (Daido 1992), and their statistics over a run. */
#pragma once

#include "scenario/settings.h"

#include <complex.h>

/* order_add takes at most a batch, which stays in the first cache, and reads whole lanes. */
enum { ORDER_BATCH = 512, ORDER_LANES = 8 };

/* A phase less the nearest whole cycle, which is all that an order parameter depends on. */
static inline float within_cycle(double cycles)
{
    const double rounder = 0x1.8p52;
    return (float)(cycles - ((cycles + rounder) - rounder));
}

/* Adds w e^(2 pi i m theta) over the batch to sums[m - 1], for m from 1 to `harmonics`, to 1e-6 m
   of the weight. Phases lie within half a cycle of 0. Pad both arrays with zeros to whole lanes. */
void order_add(const float *theta, const float *weight, size_t count, size_t harmonics,
               double complex *sums);

/* One order parameter, sampled evenly over the measured time. */
typedef struct {
    size_t expected, count;
    double mean, squares; /* Welford's running form */
    double half_sum[2];
} Track;

void track_add(Track *track, double r);
double track_std(const Track *track);

/* The mean over the last half less that over the first. */
double track_drift(const Track *track);

/* Whether the drift is more than a fleet with this floor shows by chance. */
bool track_unsettled(const Track *track, double order_floor);
