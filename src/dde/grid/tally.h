/* The edges of jobs that have one weight. They need only be counted and their times summed, and one
   word for each step holds both. */
#pragma once

#include "dde/grid/block.h"

#define TALLY_ONE ((Ticks)1 << 48)

_Static_assert((Ticks)MAX_BLOCK_JOBS *MAX_WINDOW *STEP_TICKS <= TALLY_ONE,
               "the sum of a block's times must not reach the count");

typedef struct {
    _Alignas(CACHE_LINE) uint64_t of_step[MAX_WINDOW];
} Tally;

ALWAYS_INLINE void tally_clear(Tally *tally, size_t steps)
{
    memset(tally->of_step, 0, steps * sizeof *tally->of_step);
}

/* At most once for each job. */
ALWAYS_INLINE void tally_add(Tally *tally, size_t step, Ticks time)
{
    tally->of_step[step] += time + TALLY_ONE;
}

ALWAYS_INLINE void tally_to_edges(const Tally *restrict tally, size_t steps, uint64_t change,
                                  Edges *restrict edges)
{
    if (change == 0)
        return;
    for (size_t step = 0; step < steps; step++) {
        edges->change[step] += change * (tally->of_step[step] / TALLY_ONE);
        edges->moment[step] += change * (tally->of_step[step] % TALLY_ONE);
    }
}
