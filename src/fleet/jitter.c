#include "fleet/jitter.h"

ALWAYS_INLINE Iteration nominal_iteration(double period, double unpadded_period, double duty)
{
    return (Iteration){.leading = duty * period,
                       .last = greater(unpadded_period - duty * period, 0)};
}

/* A timetable's padding is a wait for the slot, which jitter does not stretch. */
static PerJob jittered_period(const Fleet *fleet)
{
    return fleet->cycle > 0 ? fleet->unpadded_period : fleet->period;
}

Iteration job_nominal_iteration(const Fleet *fleet, size_t job)
{
    return nominal_iteration(of_job(fleet->period, job), of_job(jittered_period(fleet), job),
                             of_job(fleet->duty, job));
}

Iteration job_iteration(const Fleet *fleet, size_t job, int64_t number)
{
    const Iteration nominal = job_nominal_iteration(fleet, job);
    const double jitter = of_job(fleet->jitter, job);
    if (jitter == 0)
        return nominal;
    const double z =
        random_normal(fleet->seed, STREAM_JITTER, job_listed_index(fleet, job), (uint64_t)number);
    return jittered_iteration(nominal, log_variance(jitter), z);
}

ALWAYS_INLINE void pick(PerJob column, const Draws *draws, double *restrict values)
{
    if (!column.values) {
        for (size_t i = 0; i < draws->count; i++)
            values[i] = column.shared;
        return;
    }
#pragma GCC unroll 4
    for (size_t i = 0; i < draws->count; i++)
        values[i] = column.values[draws->job[i]];
}

VECTORISED void job_iterations(const Fleet *fleet, Draws *restrict draws, double *restrict leading,
                               double *restrict last)
{
    const size_t count = draws->count;
    _Alignas(CACHE_LINE) double period[MAX_DRAWS], duty[MAX_DRAWS], unpadded[MAX_DRAWS];
    _Alignas(CACHE_LINE) double variance[MAX_DRAWS], z[MAX_DRAWS];
    pick(fleet->period, draws, period);
    pick(fleet->duty, draws, duty);
    const bool has_slots = fleet->cycle > 0;
    if (has_slots)
        pick(jittered_period(fleet), draws, unpadded);
    pick((PerJob){fleet->jitter.values, log_variance(fleet->jitter.shared)}, draws, variance);
    for (size_t i = 0; fleet->jitter.values && i < count; i++)
        variance[i] = log_variance(variance[i]);
    for (size_t i = 0; fleet->listed_index && i < count; i++)
        draws->job[i] = fleet->listed_index[draws->job[i]];
    random_normals(fleet->seed, STREAM_JITTER, draws, z);

    const double *jittered = has_slots ? unpadded : period;
    for (size_t i = 0; i < count; i++) {
        const Iteration nominal = nominal_iteration(period[i], jittered[i], duty[i]);
        const Iteration iteration = jittered_iteration(nominal, variance[i], z[i]);
        leading[i] = iteration.leading;
        last[i] = iteration.last;
    }
}
