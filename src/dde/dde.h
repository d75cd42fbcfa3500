/* The delay equation itself: every job, every iteration. Job i has the phase x_i, in iterations,
   and its gate chi_i is 1 while frac(x_i) < d_i. With the slowdown h and the speed s = 1 - h,

       dx_i/dt = (1 - chi_i h) / T_i
       P(t)    = sum of (comm_power_i + A_i chi_i q(s))
       h(t)    = law(sensor(P(t - tau)))

   That is the two-level case of the stages in fleet/waveform.h, and job_status.h adds pauses,
   starts and stops. stepper.h says how it is integrated, and measure/ what is taken from it. */
#pragma once

#include "model/model.h"

extern const Model dde_model;
