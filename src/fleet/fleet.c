#include "fleet/fleet.h"

#include "base/random.h"

double *fleet_new_column(Fleet *fleet)
{
    size_t used = 0;
    while (fleet->owned[used])
        used++;
    assert(used + 1 < MAX_OWNED_COLUMNS);
    fleet->owned[used] = calloc(fleet->count, sizeof(double));
    return fleet->owned[used];
}

void fleet_free(Fleet *fleet)
{
    for (size_t i = 0; i < COUNT_OF(fleet->owned); i++)
        free(fleet->owned[i]);
    free(fleet->listed_index);
    if (fleet->waveforms)
        free(fleet->waveforms->stages);
    free(fleet->waveforms);
    *fleet = (Fleet){0};
}

/* The factor is log-normal, with mean 1 and standard deviation `jitter`. */
static double jitter_factor(const Fleet *fleet, size_t job, int64_t number)
{
    const double jitter = of_job(fleet->jitter, job);
    if (jitter == 0)
        return 1;
    const double variance = log1p(square(jitter));
    const double z =
        random_normal(fleet->seed, STREAM_JITTER, job_listed_index(fleet, job), (uint64_t)number);
    return exp(sqrt(variance) * z - variance / 2);
}

Iteration job_iteration(const Fleet *fleet, size_t job, int64_t number)
{
    const double factor = jitter_factor(fleet, job, number), period = of_job(fleet->period, job);
    const double leading = of_job(fleet->duty, job) * period;
    const double whole = fleet->cycle > 0 ? of_job(fleet->unpadded_period, job) : period;
    return (Iteration){.leading = factor * leading, .last = factor * greater(whole - leading, 0)};
}
