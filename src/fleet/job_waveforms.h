/* Gives a fleet its waveforms, from the keys or the fleet file. */
#pragma once

#include "fleet/fleet.h"
#include "fleet/job_table.h"

/* Also sets the duty of each job that has stages. `table` may be NULL. */
bool assign_waveforms(Fleet *fleet, const Settings *settings, const JobTable *table, Error *error);
