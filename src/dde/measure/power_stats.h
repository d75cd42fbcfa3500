/* The mean, deviation and peak of a load u over the measured time, from every piece of it:

       mean = u* + integral of (u - u*) / time
       variance = integral of (u - u*)^2 / time - (mean - u*)^2

   The steady load u* is taken out so that little cancels. */
#pragma once

#include "dde/history.h"

typedef struct {
    double from, until; /* the measured time */
    double reference;   /* u* */
    double cap;         /* as a load */
    double limit;       /* on the slowdown, less rounding */

    double time, load, load_squared, slowdown, time_over_cap, time_at_limit; /* integrals so far */
    double peak;
} PowerStats;

void power_stats_add(PowerStats *stats, const Pieces *pieces);

static inline double mean_load(const PowerStats *stats)
{
    return stats->reference + stats->load / stats->time;
}

static inline double load_std(const PowerStats *stats)
{
    return sqrt(greater(stats->load_squared / stats->time - square(stats->load / stats->time), 0));
}
