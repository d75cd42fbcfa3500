/* Phase scattering: two ways to keep jobs apart by making them wait. Neither changes the swing, so
   a gain keeps its meaning in watts. */
#pragma once

#include "fleet/fleet.h"

#include <math.h>

/* Pads the jobs of a fleet whose periods are listed. False if memory is short. */
bool scatter_jobs(Fleet *fleet, const ScatterSettings *settings);

/* Turns the outline of a named distribution into weighted jobs, detuned. */
bool detune_distribution(Fleet *fleet, const Settings *settings);

/* Rounding must not make a job miss a slot that it meets exactly. */
#define SLOT_GRACE 1e-6

/* When a job that is ready at that time starts its next iteration. */
static inline double next_start(const Fleet *fleet, size_t job, double ready)
{
    if (fleet->cycle == 0)
        return ready;
    const double slot = of_job(fleet->slot, job) + fleet->slot_shift;
    return slot + fleet->cycle * ceil((ready - slot) / fleet->cycle - SLOT_GRACE);
}
