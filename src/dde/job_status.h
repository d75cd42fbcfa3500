/* Where each job is among its pauses, its start and its stop. Both methods of integration ask this
   what a job does next. A job pauses between two iterations, so at rest its x is whole, unless it
   was stopped within one. */
#pragma once

#include "base/heap.h"
#include "fleet/schedule.h"

/* It is plain data, with no padding. Times are those of the present run. */
typedef struct {
    double next_pause; /* the time at which it falls due, or the iteration that it comes before */
    double resumes_at; /* the end of a pause, or the start; a timetable may add a wait */
    double resting_x;
    double time_paused; /* from any origin, and up to the end of the latest pause */
    int64_t activity;   /* an Activity */
} JobStatus;

/* At time 0, for a job whose steady speed is `speed`. It makes the phase of a job at rest whole. */
JobStatus starting_status(const Fleet *fleet, size_t job, bool pauses_together, double speed,
                          double *phase);

/* Call this when a job is about to begin the iteration `number`. It is true if it pauses first. */
bool begin_any_pause(JobStatus *status, const Fleet *fleet, size_t job, double number, double now);

/* The time that it has spent in pauses so far, from any origin. */
static inline double time_paused_until(const JobStatus *status, double now)
{
    return status->time_paused -
           (status->activity == PAUSED ? greater(status->resumes_at - now, 0) : 0);
}

/* The same status in a run that begins `duration` later. */
JobStatus status_after(JobStatus status, const Fleet *fleet, size_t job, double duration);

/* Pushes the time of each stop within the run, with its job counted from the first. */
void list_stops(const Fleet *fleet, JobRange jobs, double duration, Heap *stops);
