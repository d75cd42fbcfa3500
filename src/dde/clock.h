/* The grid's work clock over one window: the run of steps whose speeds are already known.

   Time and work are fixed-point numbers of steps. Integer sums do not depend on their order, so
   the result is the same to the bit however jobs are cut into blocks, threads and pauses. */
#pragma once

#include "base/common.h"

typedef uint64_t Ticks;

enum {
    STEP_BITS = 26,
    CELL_BITS = STEP_BITS - 1, /* the index from work to step has a cell for each half step */
    MAX_WINDOW = 512,
    MAX_CELLS_A_STEP = 4, /* as the speed is at most 2 */
};

#define STEP_TICKS ((Ticks)1 << STEP_BITS)

/* Ticks stay below 2^62 as long as the run, and any one iteration, have fewer steps than this. */
#define MAX_STEPS 0x1p34

typedef struct {
    Ticks start; /* the time at which the window opens */
    size_t steps;
    Ticks work[MAX_WINDOW + 1]; /* S at the start of each step */
    Ticks pace[MAX_WINDOW];     /* time for a step's worth of work: 1 / speed */
    uint16_t step_of_cell[MAX_CELLS_A_STEP * (MAX_WINDOW + 1)];
} Clock;

static inline Ticks clock_end(const Clock *clock)
{
    return clock->start + clock->steps * STEP_TICKS;
}

/* Opens an empty window where the present one ends. */
static inline void clock_turn(Clock *clock)
{
    clock->start = clock_end(clock);
    clock->work[0] = clock->work[clock->steps];
    clock->steps = 0;
}

/* Adds a step, with a speed above 0 and at most 2. */
static inline void clock_extend(Clock *clock, double speed)
{
    const size_t step = clock->steps++;
    const int64_t work = (int64_t)(speed * STEP_TICKS + 0.5);
    clock->work[step + 1] = clock->work[step] + (Ticks)work;
    clock->pace[step] = (Ticks)(int64_t)((double)(STEP_TICKS * STEP_TICKS) / (double)work);

    /* Claim every cell that could begin in this step; later steps take back those that do not. */
    const size_t cell = (clock->work[step] - clock->work[0] + (1U << CELL_BITS) - 1) >> CELL_BITS;
    for (size_t i = 0; i < MAX_CELLS_A_STEP; i++)
        clock->step_of_cell[cell + i] = (uint16_t)step;
}

/* S at `offset` from the window's start, short of its end. */
static inline Ticks clock_work_at(const Clock *clock, Ticks offset)
{
    const size_t step = offset >> STEP_BITS;
    const Ticks speed = clock->work[step + 1] - clock->work[step];
    return clock->work[step] + (speed * (offset % STEP_TICKS) >> STEP_BITS);
}

/* The inverse: the offset at which S reaches `work`, which must happen within the window. */
static inline Ticks clock_offset_at(const Clock *clock, Ticks work)
{
    size_t step = clock->step_of_cell[(work - clock->work[0]) >> CELL_BITS];
    step += work >= clock->work[step + 1];
    while (__builtin_expect(work >= clock->work[step + 1], 0)) /* only below half speed */
        step++;
    return step * STEP_TICKS + ((work - clock->work[step]) * clock->pace[step] >> STEP_BITS);
}
