/* Pauses, starts and stops. A job that is not iterating is at rest: it draws a fixed power, which
   no throttle changes. Over the measured time it runs for the share rho, and pauses for a part p of
   that. With pauses of the length L and iterations of the length T,

       p = L / (n T + L)    if it pauses every n iterations
       p = L / interval     if it pauses at an interval, but at most L / (T + L) */
#pragma once

#include "fleet/job_table.h"
#include "fleet/smoother.h"

typedef enum { ITERATING, PAUSED, NOT_STARTED, STOPPED } Activity;

/* Call this after gap filling. `table` may be NULL. */
void schedule_jobs(Fleet *fleet, const Settings *settings, const JobTable *table);

static inline bool job_pauses(const Fleet *fleet, size_t job)
{
    const Schedule *schedule = &fleet->schedule;
    return schedule->is_used && isfinite(of_job(schedule->pause_every, job)) &&
           of_job(schedule->pause_length, job) > 0;
}

/* In watts, before gap filling. */
double bare_rest_power(const Fleet *fleet, size_t job, Activity activity);

/* In watts. Gap filling lifts a pause to its floor, and leaves an idle job alone. */
double rest_power(const Fleet *fleet, size_t job, Activity activity);

/* What a job at rest draws above its base power, as a share of the schedule's power range. */
double rest_weight(const Fleet *fleet, size_t job, Activity activity);

/* Shares of the measured time, which sum to 1. */
typedef struct {
    double iterating, paused, idle;
} TimeShares;

/* rho */
double running_share(const Fleet *fleet, size_t job);

/* p, if an iteration takes `period`. On a timetable a pause takes whole cycles. */
double pause_share(const Fleet *fleet, size_t job, double period, bool on_timetable);

/* If the job's iterations are longer than its period by `stretch`. */
TimeShares time_shares(const Fleet *fleet, size_t job, double stretch);

/* The watts that a job's rests add to its base power, on average. */
double mean_rest_power(const Fleet *fleet, size_t job, TimeShares shares);
