/* The jobs over time, and how far they lock.

       lock time    = when an order parameter first reaches 1/2, or the root of its floor if more
       locked share = the greatest weight of jobs that part by under half a cycle

   The first is read every record.interval, from the start of the run. */
#pragma once

#include "dde/measure/order_parameters.h"

typedef struct {
    size_t rows_taken;
    double last_time, last_order;
} LockTimer;

/* When the jobs are next to be looked at; INFINITY if never. */
double lock_timer_next_time(const LockTimer *timer, const Settings *settings,
                            const ModelOutput *output);
void lock_timer_take(LockTimer *timer, OrderParameters *order, ModelOutput *output);

typedef struct {
    double share, rate;
} LockedJobs;

/* From the rate that each job achieves over `time`. False if memory is short. */
bool find_locked_jobs(const Fleet *fleet, const double *rates, double time, LockedJobs *locked);
