/* The power of each job of a paused stepper. */
#pragma once

#include "dde/stepper.h"

/* Of a batch whose phases are `x`. */
void batch_power(const Stepper *stepper, JobBatch batch, const double *x, double *watts);

/* Of every job, in the user's order. */
void measure_job_power(const Stepper *stepper, double *watts);
