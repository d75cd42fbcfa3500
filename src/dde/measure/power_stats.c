#include "dde/measure/power_stats.h"

/* A piece shorter than this share of the measured time is rounding, not a peak. */
#define SHORTEST_PEAK 1e-13

ALWAYS_INLINE void add_piece(PowerLanes *restrict lanes, const PowerStats *restrict stats,
                             size_t lane, double span, double load, double slowdown)
{
    const double excess = load - stats->reference;
    lanes->time[lane] += span;
    lanes->load[lane] += span * excess;
    lanes->load_squared[lane] += span * square(excess);
    lanes->slowdown[lane] += span * slowdown;
    lanes->time_over_cap[lane] += load > stats->cap ? span : 0;
    lanes->time_at_limit[lane] += fabs(slowdown) >= stats->limit ? span : 0;
    const bool counts = span > SHORTEST_PEAK * (stats->until - stats->from);
    lanes->peak[lane] = greater(lanes->peak[lane], counts ? load : 0);
}

VECTORISED void power_stats_add(PowerStats *stats, const Pieces *pieces)
{
    const size_t count = pieces->count;
    if (pieces->until[count - 1] <= stats->from)
        return;
    const double from = stats->from, until = stats->until;
    _Alignas(CACHE_LINE) double spans[MAX_PIECES];
    spans[0] = clamp(pieces->until[0], from, until) - clamp(pieces->from, from, until);
    for (size_t i = 1; i < count; i++)
        spans[i] = clamp(pieces->until[i], from, until) - clamp(pieces->until[i - 1], from, until);
    PowerLanes lanes = stats->lanes;
    size_t i = 0;
    for (; i + STATS_LANES <= count; i += STATS_LANES)
#pragma omp simd
        for (size_t k = 0; k < STATS_LANES; k++)
            add_piece(&lanes, stats, k, spans[i + k], pieces->load[i + k], pieces->slowdown[i + k]);
    for (; i < count; i++)
        add_piece(&lanes, stats, i % STATS_LANES, spans[i], pieces->load[i], pieces->slowdown[i]);
    stats->lanes = lanes;
}

void power_stats_finish(PowerStats *stats)
{
    const PowerLanes *lanes = &stats->lanes;
    for (size_t k = 0; k < STATS_LANES; k++) {
        stats->time += lanes->time[k];
        stats->load += lanes->load[k];
        stats->load_squared += lanes->load_squared[k];
        stats->slowdown += lanes->slowdown[k];
        stats->time_over_cap += lanes->time_over_cap[k];
        stats->time_at_limit += lanes->time_at_limit[k];
        stats->peak = greater(stats->peak, lanes->peak[k]);
    }
}
