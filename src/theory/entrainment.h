/* What many jobs do in the long run under one periodic drive: a weighted list of iterations, whose
   sums are means over time and over the density of rates.

   A job locks if some start t gives an iteration of exactly m cycles. Its period is then p(t) of
   drive_locked_period, and the start is stable where p rises. So the locked jobs are an integral
   along t. The others drift through the drive's cycle, and each is followed until it has slipped
   through all of it. The nodes of both sums move with the edges of the locked range, which keeps
   the result smooth enough for Newton's method at any amplitude. */
#pragma once

#include "base/curve.h"
#include "control/operating_point.h"
#include "theory/drive.h"

/* The distribution of T_i / T, and its inverse. */
typedef struct {
    Curve probability, quantile;
} PeriodTable;

/* The spread must be positive. False if memory is short; free the table either way. */
bool period_table_init(PeriodTable *table, const FleetSettings *fleet);
void period_table_free(PeriodTable *table);

typedef struct {
    double start, period, weight;
} WeightedIteration;

typedef struct {
    const Drive *drive;
    const PeriodTable *periods;
    double mean_period; /* T, in cycles of the drive */
    double clusters;    /* m: the cycles of the drive in a locked job's iteration */
    double origin; /* a job with several stable starts takes the one that it reaches from here */

    WeightedIteration *items; /* the sum of weight times duration is 1; for the caller to free */
    size_t count, capacity;
    bool out_of_memory;
    double locked_share;
    double locked_start; /* the mean start of the locked jobs */
} Entrainment;

/* Lists the iterations of the whole fleet. */
void entrain_fleet(Entrainment *jobs);

/* Lists one iteration, from the origin, of a job with the mean period. Returns its duration. */
double entrain_mean_job(Entrainment *jobs);

/* The share of the jobs that can lock to the drive. */
double lockable_share(const Entrainment *jobs);

/* The mean load u in each cell of the drive. */
void entrained_load(const Entrainment *jobs, PowerCurve curve, double *load);

/* The means over time of r_1 to r_harmonics, with theta stretched for that steady speed. */
void entrained_order(const Entrainment *jobs, double steady_speed, size_t harmonics, double *r);
