/* Gap filling: dummy work lifts a job's communication power to a floor. The swing A and the weights
   stay those of the unsmoothed fleet, so a gain keeps its meaning in watts. */
#pragma once

#include "fleet/fleet.h"
#include "scenario/settings.h"

/* Whether there is a hold or a ramp; see ramps.h. */
static inline bool smoother_ramps(const SmootherSettings *smoother)
{
    return smoother->hold > 0 || isfinite(smoother->ramp_up) || isfinite(smoother->ramp_down);
}

static inline bool smoother_is_on(const SmootherSettings *smoother)
{
    return smoother->floor > 0 || smoother->overhead > 0 || smoother_ramps(smoother);
}

/* What dummy work adds to the job's power while it communicates. */
static inline double job_dummy_power(const Fleet *fleet, size_t job)
{
    return greater(
        fleet->power_floor * of_job(fleet->compute_power, job) - of_job(fleet->comm_power, job), 0);
}

/* Its power at the level 0. */
static inline double job_base_power(const Fleet *fleet, size_t job)
{
    return of_job(fleet->comm_power, job) + job_dummy_power(fleet, job);
}

/* A stage's level within the job's net swing. It is 0 for a stage below the floor. */
static inline double net_level(const Fleet *fleet, size_t job, const Stage *stage)
{
    if (fleet->dummy_power == 0 || stage->level == 1)
        return stage->level;
    const double swing = of_job(fleet->compute_power, job) - of_job(fleet->comm_power, job);
    const double dummy = job_dummy_power(fleet, job);
    return swing > dummy ? greater(swing * stage->level - dummy, 0) / (swing - dummy)
                         : stage->level;
}

/* False if memory is short. */
bool smooth_jobs(Fleet *fleet, const SmootherSettings *smoother);
