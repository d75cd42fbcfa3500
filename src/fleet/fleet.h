/* The jobs at one point of a sweep. */
#pragma once

#include "fleet/job_table.h"

/* A number for each job. One that all share takes no memory. */
typedef struct {
    const double *values; /* NULL if shared */
    double shared;
} PerJob;

static inline double of_job(PerJob column, size_t job)
{
    return column.values ? column.values[job] : column.shared;
}

typedef struct {
    size_t first, end;
} JobRange;

typedef struct {
    size_t count;
    PerJob period, duty; /* with any padding that scattering adds to communication */
    PerJob alone;        /* the period without it */
    PerJob nominal;      /* nor gap filling's overhead: what throughput is measured against */
    PerJob jitter;
    PerJob high, low;   /* compute_power and comm_power */
    PerJob weight;      /* w_i, a job's share of the swing */
    double base_power;  /* with no job computing; it includes the next two */
    double background;  /* its mean */
    double filler;      /* the dummy work of gap filling */
    double swing;       /* A, what all jobs computing add to that */
    double floor;       /* of gap filling */
    double drawn_swing; /* what is left of A with it */
    PerJob draw;        /* a job's share of that */
    double mean_period; /* T */
    uint64_t seed;
    double cycle;         /* the common period of a timetable; 0 without one */
    PerJob slot;          /* a time at which the timetable lets the job start */
    double slot_shift;    /* added to every slot, for a run that begins where another ended */
    const double *phases; /* x at time 0, whose whole part numbers the iteration; NULL for 0 */
    uint32_t *origin;     /* where each job stood before the fleet was seated; NULL if it was not */
    double *owned[24];
} Fleet;

/* `job_table` is NULL without a fleet file, and otherwise outlives the fleet. */
bool fleet_build(Fleet *fleet, const Settings *settings, const JobTable *job_table, Error *error);
/* For theories of many jobs: without a fleet file, it leaves the periods all at the mean, or if
   they are detuned lists a few hundred weighted jobs, in order of rate, that stand for the rest. */
bool fleet_outline(Fleet *fleet, const Settings *settings, const JobTable *job_table, Error *error);

void fleet_free(Fleet *fleet);

static inline bool fleet_jitters(const Fleet *fleet)
{
    return fleet->jitter.values || fleet->jitter.shared > 0;
}

static inline JobRange all_jobs(const Fleet *fleet)
{
    return (JobRange){0, fleet->count};
}

/* A zeroed column that lasts as long as the fleet; NULL if memory is short. */
double *fleet_new_column(Fleet *fleet);

/* How long the two parts of an iteration take when not throttled, and not waiting for a slot. */
typedef struct {
    double compute, comm;
} Iteration;

/* `number` counts from the iteration that is under way at time 0. */
Iteration job_iteration(const Fleet *fleet, size_t job, uint64_t number);

/* sqrt(sum of w_i^2): about what an order parameter reads when the jobs are independent. */
double fleet_order_floor(const Fleet *fleet);

/* The standard deviation of some jobs' power, over the fleet's swing, when they are independent. */
double fleet_independent_std(const Fleet *fleet, JobRange jobs);

/* The same when they all start computing together; NaN if memory is short. */
double fleet_aligned_std(const Fleet *fleet, JobRange jobs);
