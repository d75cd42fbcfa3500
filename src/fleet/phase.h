/* A job has two phases, both in cycles. x is the share of the iteration's work done. theta is x
   stretched so that it advances evenly when the job computes at a steady speed; without that,
   steady throttling alone would crowd jobs into the compute phase and read as order.

       an iteration at the speed s is longer by  1 + d (1/s - 1)
       it computes for the share                 d(s) = (d / s) / (1 + d (1/s - 1))
       theta is linear in x on either side of the edge, which moves from x = d to theta = d(s) */
#pragma once

#include "fleet/job_table.h"
#include "fleet/scatter.h"

/* How much longer an iteration takes when the job computes at `speed`. */
static inline double stretch_at(double duty, double speed)
{
    return 1 + duty * (1 / speed - 1);
}

/* The share of that longer iteration spent computing. */
static inline double duty_at(double duty, double speed)
{
    return duty / speed / stretch_at(duty, speed);
}

/* The share of its time that a job spends computing at a steady speed. On a timetable the period
   does not stretch: it grows by whole cycles, when the job misses slots. */
static inline double steady_duty(const Fleet *fleet, size_t job, double speed)
{
    const double duty = of_job(fleet->duty, job);
    if (fleet->cycle == 0)
        return duty_at(duty, speed);
    const double cycles_needed =
        of_job(fleet->unpadded_period, job) / fleet->cycle + duty * (1 / speed - 1);
    return duty / speed / ceil(cycles_needed - SLOT_GRACE);
}

/* Maps a phase within [0, 1] so that computing, which ended at `from`, ends at `to`. From the duty
   to the steady duty turns x into theta. */
static inline double move_edge(double phase, double from, double to)
{
    return phase < from ? phase * to / from : 1 - (1 - phase) * (1 - to) / (1 - from);
}

/* Each of these gives an x for every job, for the caller to free; NULL if memory is short. */

/* At time 0. Generated starts come as theta, so that a random one is already steady once
   `unstretch_phases` has turned each job's into x, at its speed. */
double *starting_phases(const Fleet *fleet, const StartSettings *start, const JobTable *job_table);
void unstretch_phases(const Fleet *fleet, const StartSettings *start, JobRange jobs, double speed,
                      double *phases);

/* Just after a kick; NaN for the jobs that it spares. */
double *kicked_phases(const Fleet *fleet, double fraction);
