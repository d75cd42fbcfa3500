/* Gap filling: dummy work lifts a job's communication power to a floor. The swing A and the weights
   stay those of the unsmoothed fleet, so a gain keeps its meaning in watts. */
#pragma once

#include "fleet/fleet.h"
#include "scenario/settings.h"

static inline bool smoother_is_on(const SmootherSettings *smoother)
{
    return smoother->floor > 0 || smoother->overhead > 0;
}

/* What dummy work adds to the job's power while it communicates. */
static inline double job_dummy_power(const Fleet *fleet, size_t job)
{
    return greater(
        fleet->power_floor * of_job(fleet->compute_power, job) - of_job(fleet->comm_power, job), 0);
}

/* False if memory is short. */
bool smooth_jobs(Fleet *fleet, const SmootherSettings *smoother);
