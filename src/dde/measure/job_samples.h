/* Each job's phase and power at some times after the transient, for a caller that studies the jobs
   one by one. The times are those of signal/sample_times.h, so a mean over them is a mean over
   time. */
#pragma once

#include "dde/stepper.h"

typedef struct JobSamples {
    size_t count;     /* for each job; a multiple of ORDER_LANES */
    float *x, *watts; /* a job's samples lie together, and jobs are in the fleet's order */
    double *rates;    /* that the jobs achieve from the first sample to the last, between pauses */
    double *paused;   /* the time that each had spent in pauses at the first sample */
    size_t taken;
} JobSamples;

/* False if memory is short; free the samples either way. */
bool job_samples_init(JobSamples *samples, size_t jobs, size_t count);
void job_samples_free(JobSamples *samples);

/* When the next is due; INFINITY once all are taken. */
double job_samples_next_time(const JobSamples *samples, const RunSettings *run);
void job_samples_take(JobSamples *samples, const Stepper *stepper);
