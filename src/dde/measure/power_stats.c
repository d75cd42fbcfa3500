#include "dde/measure/power_stats.h"

ALWAYS_INLINE void add_piece(PowerLanes *restrict lanes, const PowerStats *restrict stats,
                             size_t lane, double span, double load, double slowdown)
{
    const PowerIntegrals piece = piece_integrals(stats, span, load, slowdown);
    lanes->time[lane] += piece.time;
    lanes->load[lane] += piece.load;
    lanes->load_squared[lane] += piece.load_squared;
    lanes->slowdown[lane] += piece.slowdown;
    lanes->time_over_cap[lane] += piece.time_over_cap;
    lanes->time_at_limit[lane] += piece.time_at_limit;
    lanes->peak[lane] = greater(lanes->peak[lane], piece.peak);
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

void power_stats_set(PowerStats *stats, const PowerIntegrals *whole)
{
    stats->lanes = (PowerLanes){.time = {whole->time},
                                .load = {whole->load},
                                .load_squared = {whole->load_squared},
                                .slowdown = {whole->slowdown},
                                .time_over_cap = {whole->time_over_cap},
                                .time_at_limit = {whole->time_at_limit},
                                .peak = {whole->peak}};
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
