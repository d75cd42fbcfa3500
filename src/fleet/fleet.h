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

typedef struct {
    size_t count;
    PerJob period, duty; /* with any padding that scattering adds to communication */
    PerJob alone;        /* the period without it */
    PerJob jitter;
    PerJob weight;      /* w_i, a job's share of the swing */
    double base_power;  /* with no job computing */
    double swing;       /* A, what all jobs computing add to that */
    double mean_period; /* T */
    uint64_t seed;
    double cycle;         /* the common period of a timetable; 0 without one */
    PerJob slot;          /* a time at which the timetable lets the job start */
    double slot_shift;    /* added to every slot, for a run that begins where another ended */
    const double *phases; /* x at time 0, whose whole part numbers the iteration; NULL for 0 */
    double *owned[6];
} Fleet;

/* `roster` is NULL without a fleet file, and otherwise outlives the fleet. */
bool fleet_build(Fleet *fleet, const Settings *settings, const Roster *roster, Error *error);
/* For theories of many jobs: without a fleet file, it leaves the periods all at the mean, or if
   they are detuned lists a few hundred weighted jobs, in order of rate, that stand for the rest. */
bool fleet_outline(Fleet *fleet, const Settings *settings, const Roster *roster, Error *error);

void fleet_free(Fleet *fleet);

static inline bool fleet_jitters(const Fleet *fleet)
{
    return fleet->jitter.values || fleet->jitter.shared > 0;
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

/* The standard deviation of power, over the swing, when the jobs are independent. */
double fleet_independent_std(const Fleet *fleet);
