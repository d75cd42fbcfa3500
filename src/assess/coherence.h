/* How steadily sampled jobs keep their phases against each other. With the phasors

       z_i = exp(2 pi i m x_i), less its mean over time

   job j follows a reference Z as closely as |mean of z_j conj(Z)| / RMS of Z. That is 1 if it keeps
   a fixed offset, whatever the offset, and near 0 if it slips evenly. The mean is taken out because
   a throttled job lingers in computing, which alone would read as order. */
#pragma once

#include "dde/measure/job_samples.h"

enum { MAX_JOB_SAMPLES = 1024 };

/* One for each sample. */
typedef struct {
    float re[MAX_JOB_SAMPLES], im[MAX_JOB_SAMPLES];
} PhasorSeries;

/* exp(2 pi i m x), with its mean left in. */
void raw_phasors(const JobSamples *samples, size_t job, unsigned m, PhasorSeries *z);
void job_phasors(const JobSamples *samples, size_t job, unsigned m, PhasorSeries *z);

/* sum += factor * z */
void phasors_add(PhasorSeries *sum, float factor, const PhasorSeries *z, size_t count);
double phasors_mean_square(const PhasorSeries *z, size_t count);

/* How closely z follows the reference. */
double coherence(const PhasorSeries *z, const PhasorSeries *reference, size_t count);
