#include "model/sampler.h"

#include "model/axes.h"

Sampler sampler_for(const Settings *settings, double *series)
{
    const SampleTimes measured = sample_times(settings->run.transient, settings->run.duration,
                                              settings->record.interval, settings->fleet.period);
    return (Sampler){
        .settings = settings,
        .measured = measured,
        .series = series,
        .rows = settings->record.series ? (size_t)time_axis.length(settings) : 0,
    };
}

bool sampler_next(Sampler *sampler, double until, OrderSample *sample)
{
    const Settings *settings = sampler->settings;
    double row_time = INFINITY, measured_time = INFINITY;
    if (sampler->series && sampler->rows_taken < sampler->rows)
        row_time = time_axis.value(settings, sampler->rows_taken);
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
        sample->row = sampler->series + sampler->rows_taken++ * (size_t)settings->record.harmonics;
    } else if (++sampler->taken_in_part == sampler->samples_in_part) {
        sampler->part++;
        sampler->taken_in_part = 0;
    }
    return true;
}
