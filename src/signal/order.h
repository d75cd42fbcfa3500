/* Order parameters (Daido 1992), and their statistics over a run. */
#pragma once

#include "scenario/settings.h"

#include <complex.h>

/* The most phases that order_add takes at once; few enough to stay in the first cache. */
enum { ORDER_BATCH = 256 };

/* Adds w e^(2 pi i m theta) over the batch to sums[m - 1], for m from 1 to `harmonics`. The arrays
   are read up to a whole number of lanes, so pad them with zeros. */
void order_add(const double *theta, const double *weight, size_t count, size_t harmonics,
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
