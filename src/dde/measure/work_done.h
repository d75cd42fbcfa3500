/* How far the jobs of a paused stepper have come. With x_i counted from the start of the iteration
   that was under way at time 0,

       cycles = sum of w_i x_i,    seconds = sum of w_i x_i T_i

   so the throughput is the gain in `seconds` over the time that it took. */
#pragma once

#include "dde/stepper.h"

typedef struct {
    double cycles, seconds;
    double by_priority[MAX_PRIORITIES]; /* the parts of `seconds` */
    /* With gap filling, the full-speed time of each stage, weighted by the net swing that it draws,
       and by the dummy power that it makes needless. */
    double by_net_swing, by_dummy_power;
    double ramp_energy; /* what a hold and ramps have added, in joules at full speed */
} WorkDone;

/* Also stores each job's own x, unless `cycles` is NULL. */
WorkDone measure_work(const Stepper *stepper, double *cycles);

WorkDone work_since(WorkDone now, const WorkDone *then);
