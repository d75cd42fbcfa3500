/* The times at which a simulation takes its order parameters, in order: those of the time axis for
   the series, and others within the measured time for the statistics. */
#pragma once

#include "scenario/settings.h"
#include "signal/sample_times.h"

typedef struct {
    double interval, duration;
    size_t harmonics;
    SampleTimes measured;
    GLOBAL double *series; /* NULL if it is not recorded */
    size_t rows, rows_taken;
    bool is_dense; /* the model may set this after a sample of the statistics */
    size_t part, taken_in_part, samples_in_part;
} Sampler;

typedef struct {
    double time;
    GLOBAL double *row; /* of the series; NULL for a sample of the statistics */
    double weight;      /* in those; the samples of one part add up to 1 */
} OrderSample;

Sampler sampler_for(const Settings *settings, double *series);

/* Takes the next sample, if there is one before `until`. */
static inline bool sampler_next(Sampler *sampler, double until, OrderSample *sample)
{
    double row_time = INFINITY, measured_time = INFINITY;
    if (sampler->series && sampler->rows_taken < sampler->rows)
        row_time = series_time(sampler->rows_taken, sampler->interval, sampler->duration);
    const bool is_short = sampler->measured.parts < ENOUGH_PARTS / 2;
    if (sampler->taken_in_part == 0)
        sampler->samples_in_part = sampler->is_dense || is_short ? DENSE_SAMPLES : 1;
    if (sampler->part < sampler->measured.parts)
        measured_time = sample_time(sampler->measured, sampler->part, sampler->taken_in_part,
                                    sampler->samples_in_part);
    *sample = (OrderSample){.time = lesser(row_time, measured_time),
                            .weight = 1 / (double)sampler->samples_in_part};
    if (sample->time >= until)
        return false;
    if (row_time <= measured_time) {
        sample->row = sampler->series + sampler->rows_taken++ * sampler->harmonics;
    } else if (++sampler->taken_in_part == sampler->samples_in_part) {
        sampler->part++;
        sampler->taken_in_part = 0;
    }
    return true;
}
