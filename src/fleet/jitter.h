/* The length of each iteration. Jitter multiplies it by a log-normal factor with the mean 1 and the
   standard deviation j,

       exp(sqrt(v) z - v / 2),    v = log(1 + j^2)

   where z is a standard normal draw for that job and iteration. */
#pragma once

#include "base/random.h"
#include "fleet/fleet.h"

/* An iteration without jitter. */
Iteration job_nominal_iteration(const Fleet *fleet, size_t job);

/* The iteration that covers the job's phases x from `number` to `number` + 1. */
Iteration job_iteration(const Fleet *fleet, size_t job, int64_t number);

/* What job_iteration gives for each job and number, several times as fast. It spoils the draws. */
void job_iterations(const Fleet *fleet, Draws *draws, double *leading, double *last);
