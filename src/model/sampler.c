#include "model/sampler.h"

#include "model/axes.h"

Sampler sampler_for(const Settings *settings, double *series)
{
    const SampleTimes measured = sample_times(settings->run.transient, settings->run.duration,
                                              settings->record.interval, settings->fleet.period);
    return (Sampler){
        .interval = settings->record.interval,
        .duration = settings->run.duration,
        .harmonics = (size_t)settings->record.harmonics,
        .measured = measured,
        .series = series,
        .rows = settings->record.series ? (size_t)time_axis.length(settings) : 0,
    };
}
