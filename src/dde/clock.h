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

/* The limits on a run, and on one iteration, that keep every product below within 64 bits. */
#define MAX_RUN_STEPS 0x1p35
#define MAX_ITERATION_STEPS 0x1p25

/* A moment on both clocks. */
typedef struct {
    Ticks time, work;
} Moment;

/* For each step, y = (intercept + slope x) / STEP_TICKS. An intercept may wrap round 2^64. */
typedef struct {
    Ticks intercept[MAX_WINDOW], slope[MAX_WINDOW];
} Lines;

/* Apart from `origin`, times and work are counted from the window's opening. */
typedef struct {
    Moment origin;
    size_t steps;
    Ticks work_after[MAX_WINDOW]; /* each step */
    Lines work_by_time, time_by_work;
    uint16_t step_of_cell[MAX_CELLS_A_STEP * (MAX_WINDOW + 1)];
} Clock;

static inline Ticks along(const Lines *lines, size_t step, Ticks x)
{
    return (lines->intercept[step] + lines->slope[step] * x) >> STEP_BITS;
}

static inline Ticks clock_work_done(const Clock *clock)
{
    return clock->steps ? clock->work_after[clock->steps - 1] : 0;
}

static inline Moment clock_end(const Clock *clock)
{
    return (Moment){clock->origin.time + clock->steps * STEP_TICKS,
                    clock->origin.work + clock_work_done(clock)};
}

/* Opens an empty window where the present one ends. */
static inline void clock_turn(Clock *clock)
{
    clock->origin = clock_end(clock);
    clock->steps = 0;
}

/* Adds a step, with a speed above 0 and at most 2. */
static inline void clock_extend(Clock *clock, double speed)
{
    const Ticks time = clock->steps * STEP_TICKS, work = clock_work_done(clock);
    const size_t step = clock->steps++;
    const int64_t gained = (int64_t)(speed * STEP_TICKS + 0.5);
    const Ticks pace = (Ticks)(int64_t)((double)(STEP_TICKS * STEP_TICKS) / (double)gained);
    clock->work_after[step] = work + (Ticks)gained;
    clock->work_by_time.slope[step] = (Ticks)gained;
    clock->work_by_time.intercept[step] = work * STEP_TICKS - (Ticks)gained * time;
    clock->time_by_work.slope[step] = pace;
    clock->time_by_work.intercept[step] = time * STEP_TICKS - pace * work;

    /* Claim every cell that could begin in this step; later steps take back those that do not. */
    const size_t cell = (work + (1U << CELL_BITS) - 1) >> CELL_BITS;
    for (size_t i = 0; i < MAX_CELLS_A_STEP; i++)
        clock->step_of_cell[cell + i] = (uint16_t)step;
}

/* The step in which that much work is reached, which must happen within the window. */
static inline size_t clock_step_reaching(const Clock *clock, Ticks work)
{
    size_t step = clock->step_of_cell[work >> CELL_BITS];
    step += work >= clock->work_after[step];
    while (__builtin_expect(work >= clock->work_after[step], 0)) /* only below half speed */
        step++;
    return step;
}

/* The moment at a time from the window's opening to its end. */
static inline Moment clock_at(const Clock *clock, Ticks time)
{
    const Ticks offset = time - clock->origin.time;
    if (offset == clock->steps * STEP_TICKS)
        return clock_end(clock);
    return (Moment){time,
                    clock->origin.work + along(&clock->work_by_time, offset >> STEP_BITS, offset)};
}
