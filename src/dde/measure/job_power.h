/* The power of each job of a paused stepper. */
#pragma once

#include "dde/stepper.h"

/* The power of each job in a batch whose phases are `x`. */
void batch_power(const Stepper *stepper, JobBatch batch, const double *x, double *watts);

/* The power of every job, in the user's order. */
void measure_job_power(const Stepper *stepper, double *watts);
