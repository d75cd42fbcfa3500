/* The times at which a simulation takes its order parameters, in order: those of the time axis for
   the series, and others within the measured time for the statistics. */
#pragma once

#include "scenario/settings.h"
#include "signal/sample_times.h"

typedef struct {
    const Settings *settings;
    SampleTimes measured;
    double *series; /* NULL if it is not recorded */
    size_t rows, rows_taken;
    bool is_dense; /* the model may set this after a sample of the statistics */
    size_t part, taken_in_part, samples_in_part;
} Sampler;

typedef struct {
    double time;
    double *row;   /* of the series; NULL for a sample of the statistics */
    double weight; /* in those; the samples of one part add up to 1 */
} OrderSample;

Sampler sampler_for(const Settings *settings, double *series);

/* Takes the next sample, if there is one before `until`. */
bool sampler_next(Sampler *sampler, double until, OrderSample *sample);
