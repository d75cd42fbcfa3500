#include "dde/measure/power_stats.h"

/* A piece shorter than this share of the measured time is rounding, not a peak. */
#define SHORTEST_PEAK 1e-13

void power_stats_add(PowerStats *stats, const Pieces *pieces)
{
    if (pieces->until[pieces->count - 1] <= stats->from)
        return;
    PowerStats sums = *stats;
    const double shortest = SHORTEST_PEAK * (sums.until - sums.from);
    double from = clamp(pieces->from, sums.from, sums.until);
    for (size_t i = 0; i < pieces->count; i++) {
        const double until = clamp(pieces->until[i], sums.from, sums.until);
        const double span = until - from, load = pieces->load[i] - sums.reference;
        sums.time += span;
        sums.load += span * load;
        sums.load_squared += span * square(load);
        sums.slowdown += span * pieces->slowdown[i];
        sums.time_over_cap += span * (pieces->load[i] > sums.cap);
        sums.time_at_limit += span * (fabs(pieces->slowdown[i]) >= sums.limit);
        if (span > shortest)
            sums.peak = greater(sums.peak, pieces->load[i]);
        from = until;
    }
    *stats = sums;
}
