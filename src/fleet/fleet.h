/* The jobs at one point of a sweep.

   Job i has the period T_i, computes for the share d_i of it, and swings by A_i, the difference of
   its two powers. The fleet's swing is A = sum of A_i, and a job's weight is w_i = A_i / A. */
#pragma once

#include "base/common.h"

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

enum { MAX_OWNED_COLUMNS = 24 };

typedef struct {
    size_t count;
    PerJob period, duty; /* with any padding that scattering adds to communication */
    PerJob unpadded_period;
    PerJob nominal_period; /* also without gap filling's overhead: the measure of throughput */
    PerJob jitter;
    PerJob compute_power, comm_power;
    PerJob weight;      /* w_i */
    double swing;       /* A */
    double mean_period; /* T */
    double base_power;  /* with no job computing; it includes the background and dummy work */
    double background;  /* the mean of the background load */

    /* Gap filling lifts each job's power to a floor with dummy work, which leaves a net swing. */
    double power_floor, dummy_power, net_swing;
    PerJob net_weight; /* a job's share of the net swing */

    double cycle; /* the common period of a timetable; 0 without one */
    PerJob slot;  /* a time at which the timetable lets the job start */

    uint64_t seed;
    uint32_t *listed_index; /* each job's place in the user's order; NULL if it is the same */
    double *owned[MAX_OWNED_COLUMNS];
} Fleet;

/* A zeroed column that lasts as long as the fleet; NULL if memory is short. */
double *fleet_new_column(Fleet *fleet);
void fleet_free(Fleet *fleet);

static inline bool fleet_jitters(const Fleet *fleet)
{
    return fleet->jitter.values || fleet->jitter.shared > 0;
}

static inline JobRange all_jobs(const Fleet *fleet)
{
    return (JobRange){.first = 0, .end = fleet->count};
}

static inline size_t job_listed_index(const Fleet *fleet, size_t job)
{
    return fleet->listed_index ? fleet->listed_index[job] : job;
}

/* How long the two parts of an iteration take when not throttled, and not waiting for a slot. */
typedef struct {
    double compute, comm;
} Iteration;

/* The iteration that covers the job's phases x from `number` to `number` + 1. */
Iteration job_iteration(const Fleet *fleet, size_t job, int64_t number);

/* sqrt(sum of w_i^2): about what an order parameter reads when the jobs are independent. */
double fleet_order_floor(const Fleet *fleet);

/* The standard deviation of some jobs' power over A, when they are independent. */
double fleet_independent_std(const Fleet *fleet, JobRange jobs);

/* The same in watts, and of what gap filling leaves of their swings. */
double fleet_net_independent_std(const Fleet *fleet, JobRange jobs);

/* The standard deviation over A when they all start computing together; NaN if memory is short. */
double fleet_aligned_std(const Fleet *fleet, JobRange jobs);
