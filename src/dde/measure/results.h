/* Turns what a finished run has measured into the variables and cautions of the dde model.

       amplification    = standard deviation of P / that of independent jobs (fleet/baseline.h)
       line amplitude m = sqrt(2 * the variance within f/2 of m f), at the achieved mean rate f */
#pragma once

#include "dde/measure/order_parameters.h"
#include "dde/measure/work_done.h"

typedef struct {
    Probes probes;
    OrderParameters order;
    WorkDone work;                               /* over the measured time */
    double *cycles_at_transient, *cycles_at_end; /* of each job; NULL if no rates are wanted */
} Measurements;

/* It overwrites the jobs' cycles. False if memory is short. */
bool store_results(const Measurements *measured, const Problem *problem, ModelOutput *output);
