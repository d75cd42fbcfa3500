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

void power_stats_add(PowerStats *stats, const Pieces *pieces);
void power_stats_finish(PowerStats *stats);

static inline double mean_load(const PowerStats *stats)
{
    return stats->reference + stats->load / stats->time;
}

static inline double load_std(const PowerStats *stats)
{
    return sqrt(greater(stats->load_squared / stats->time - square(stats->load / stats->time), 0));
}
