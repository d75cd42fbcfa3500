/* Puts the jobs that share a speed side by side: those of one leaf domain and one priority. */
#pragma once

#include "fleet/fleet.h"
#include "fleet/site.h"

typedef struct {
    JobRange jobs;
    size_t leaf;
    unsigned priority; /* its rank among the fleet file's priorities, lowest first */
} GroupRange;

/* Reorders the fleet by leaf, and then by priority. Returns the `count` groups that this makes, for
   the caller to free; NULL if memory is short. `table` is NULL without a fleet file. */
GroupRange *group_jobs(Fleet *fleet, const Site *site, const JobTable *table, size_t *count);

/* Reorders a value for each job from the user's order to the fleet's. False if memory is short. */
bool to_grouped_order(const Fleet *fleet, double *values);
