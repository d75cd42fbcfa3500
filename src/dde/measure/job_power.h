/* Each job's own power in a paused stepper: its power while communicating, plus its net swing times
   chi_i q(s). */
#pragma once

#include "dde/stepper.h"

/* The values are in watts, in the order that the user lists the jobs. */
void measure_job_power(const Stepper *stepper, double *watts);
