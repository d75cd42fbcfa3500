/* Makes a fleet from the keys and any fleet file. `table` is NULL without such a file, and
   otherwise outlives the fleet. Free the fleet even on failure.

       T_i = T / (1 + e_i), with e_i from rates.h;    w_i = A_i / sum of A_j */
#pragma once

#include "fleet/fleet.h"
#include "fleet/job_table.h"

bool fleet_build(Fleet *fleet, const Settings *settings, const JobTable *table, Error *error);

/* For theories of many jobs: without a fleet file, it leaves the periods all at the mean, or if
   they are detuned lists a few hundred weighted jobs, in order of rate, that stand for the rest. */
bool fleet_build_continuum(Fleet *fleet, const Settings *settings, const JobTable *table,
                           Error *error);
