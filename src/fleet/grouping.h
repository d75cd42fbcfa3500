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

/* Takes over a value for each job in the user's order, and returns them in the fleet's, for the
   caller to free; NULL if memory is short. */
double *to_grouped_order(const Fleet *fleet, double *listed);
