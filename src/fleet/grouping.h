/* Puts the jobs that share a speed side by side: those of one leaf domain and one priority. */
#pragma once

#include "fleet/fleet.h"
#include "model/point.h"

typedef struct {
    JobRange jobs;
    size_t leaf;
    unsigned priority; /* its rank among the fleet file's priorities, lowest first */
} GroupRange;

/* Reorders the fleet by leaf, and then by priority. Returns the runs of jobs that
   this makes, for the caller to free; NULL if memory is short. */
GroupRange *seat_fleet(Fleet *fleet, const Point *point, size_t *count);

/* Reorder a value for each job: from the order in which the user lists them to the fleet's, and
   back. False if memory is short. */
bool seat_values(const Fleet *fleet, double *values);
bool unseat_values(const Fleet *fleet, double *values);
