/* The jobs at one point of a sweep. */
#pragma once

#include "fleet/roster.h"

/* A number for each job. One that all share takes no memory. */
typedef struct {
    const double *values; /* NULL if shared */
    double shared;
} PerJob;

static inline double of_job(PerJob column, size_t job)
{
    return column.values ? column.values[job] : column.shared;
}

/* The same column, from that job on. */
static inline PerJob from_job(PerJob column, size_t job)
{
    return (PerJob){column.values ? column.values + job : NULL, column.shared};
}

typedef struct {
    size_t count;
    PerJob period, duty, jitter;
    PerJob weight;      /* w_i, a job's share of the swing */
    double base_power;  /* with no job computing */
    double swing;       /* A, what all jobs computing add to that */
    double mean_period; /* T */
    uint64_t seed;
    double *owned[2];
} Fleet;

/* `roster` is NULL without a fleet file, and otherwise outlives the fleet. */
bool fleet_build(Fleet *fleet, const Settings *settings, const Roster *roster, Error *error);
/* For theories of many jobs: without a fleet file, it leaves the periods all at the mean, and takes
   no time or memory for the jobs. */
bool fleet_outline(Fleet *fleet, const Settings *settings, const Roster *roster, Error *error);

void fleet_free(Fleet *fleet);

static inline bool fleet_jitters(const Fleet *fleet)
{
    return fleet->jitter.values || fleet->jitter.shared > 0;
}

/* The length of a job's iteration, counted from the start of the run, when not throttled. */
double iteration_length(const Fleet *fleet, size_t job, uint64_t iteration);

/* sqrt(sum of w_i^2): about what an order parameter reads when the jobs are independent. */
double fleet_order_floor(const Fleet *fleet);

/* The standard deviation of power, over the swing, when the jobs are independent. */
double fleet_independent_std(const Fleet *fleet);
