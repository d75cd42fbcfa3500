/* The named distributions of a job's rate, as its offset e from the mean: 1/T_i = (1 + e)/T.
   Each is cut at |e| = fleet.cutoff and renormalised. */
#pragma once

#include "scenario/settings.h"

#include <complex.h>

/* The standard deviation of each bimodal peak, over the spread. */
#define PEAK_WIDTH 0.4

/* Turns probabilities into offsets, in place. */
void rates_from_quantiles(const FleetSettings *fleet, double *values, size_t count);

/* The density within its reach, continued to complex e. The spread must be positive. */
double complex rates_density(const FleetSettings *fleet, double complex e);

/* An offset beyond which there are no jobs, or too few to count. */
double rates_max_offset(const FleetSettings *fleet);
