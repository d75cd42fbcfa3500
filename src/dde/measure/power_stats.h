/* The mean, deviation and peak of a load u over the measured time, from every piece of it:

       mean = u* + integral of (u - u*) / time
       variance = integral of (u - u*)^2 / time - (mean - u*)^2

   The steady load u* is taken out so that little cancels. */
#pragma once

#include "dde/history.h"

enum { STATS_LANES = 8 };

/* Pieces are dealt to the lanes in turn, so that the sums vectorise and keep a fixed order. */
typedef struct {
    double time[STATS_LANES], load[STATS_LANES], load_squared[STATS_LANES], slowdown[STATS_LANES];
    double time_over_cap[STATS_LANES], time_at_limit[STATS_LANES], peak[STATS_LANES];
} PowerLanes;

typedef struct {
    double from, until; /* the measured time */
    double reference;   /* u* */
    double cap;         /* as a load */
    double limit;       /* on the slowdown, less rounding */

    PowerLanes lanes;

    /* power_stats_finish sets these integrals, and the peak. */
    double time, load, load_squared, slowdown, time_over_cap, time_at_limit;
    double peak;
} PowerStats;

typedef struct {
    double time, load, load_squared, slowdown, time_over_cap, time_at_limit, peak;
} PowerIntegrals;

/* A piece shorter than this share of the measured time is rounding, not a peak. */
#define SHORTEST_PEAK 1e-13

/* The integrals over a piece that has `span` within the measured time. */
ALWAYS_INLINE PowerIntegrals piece_integrals(GLOBAL const PowerStats *stats, double span,
                                             double load, double slowdown)
{
    const double excess = load - stats->reference;
    const bool counts = span > SHORTEST_PEAK * (stats->until - stats->from);
    return (PowerIntegrals){.time = span,
                            .load = span * excess,
                            .load_squared = span * square(excess),
                            .slowdown = span * slowdown,
                            .time_over_cap = load > stats->cap ? span : 0,
                            .time_at_limit = fabs(slowdown) >= stats->limit ? span : 0,
                            .peak = counts ? load : 0};
}

void power_stats_add(PowerStats *stats, const Pieces *pieces);

/* Takes the integrals over all pieces, in place of the pieces. */
void power_stats_set(PowerStats *stats, const PowerIntegrals *whole);

void power_stats_finish(PowerStats *stats);

static inline double mean_load(const PowerStats *stats)
{
    return stats->reference + stats->load / stats->time;
}

static inline double load_std(const PowerStats *stats)
{
    return sqrt(greater(stats->load_squared / stats->time - square(stats->load / stats->time), 0));
}
