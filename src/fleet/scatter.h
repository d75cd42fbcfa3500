/* Phase scattering: two ways to keep jobs apart by making them wait. Neither changes the swing, so
   a gain keeps its meaning in watts.

       detuning by d:  the k-th fastest job's rate is multiplied by 1 - d (k + 1/2) / N
       a timetable:    every job starts at its own slot in a cycle of (1 + slack) max T_i */
#pragma once

#include "fleet/fleet.h"
#include "scenario/settings.h"

/* Pads the jobs of a fleet whose periods are listed. False if memory is short. */
bool scatter_jobs(Fleet *fleet, const ScatterSettings *settings);

/* Turns a named distribution into weighted jobs, detuned. */
bool detune_distribution(Fleet *fleet, const Settings *settings);

/* Rounding must not make a job miss a slot that it meets exactly. */
#define SLOT_GRACE 1e-6

/* When a job that is ready at that time starts its next iteration. Both times are counted
   from `elapsed` after the start of the timetable. */
static inline double next_start(const Fleet *fleet, size_t job, double ready, double elapsed)
{
    if (fleet->cycle == 0)
        return ready;
    const double slot = of_job(fleet->slot, job) - elapsed;
    return slot + fleet->cycle * ceil((ready - slot) / fleet->cycle - SLOT_GRACE);
}
