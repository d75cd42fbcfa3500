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
#define CELL_TICKS ((Ticks)1 << CELL_BITS)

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
    /* Added to work that lies in a cell, this carries into the number of the step that reaches it,
       provided that no two steps end in one cell, which takes a speed below a half. */
    Ticks cell_bias[MAX_CELLS_A_STEP * (MAX_WINDOW + 1)];
    bool crawls;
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
    clock->crawls = false;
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
    const size_t first = (work + CELL_TICKS - 1) >> CELL_BITS;
    for (size_t cell = first; cell < first + MAX_CELLS_A_STEP; cell++) {
        const Ticks cell_end = (cell + 1) * CELL_TICKS, step_end = work + (Ticks)gained;
        clock->cell_bias[cell] = (step + 1) * CELL_TICKS - (step_end < cell_end ? step_end : cell_end);
    }
    clock->crawls |= (Ticks)gained < CELL_TICKS;
}

/* The step in which that much work is reached, which must happen within the window. Passing
   `clock->crawls` as a constant lets the usual case drop the loop. */
ALWAYS_INLINE size_t clock_step_reaching(const Clock *clock, Ticks work, bool crawls)
{
    size_t step = (work + clock->cell_bias[work >> CELL_BITS]) >> CELL_BITS;
    while (crawls && work >= clock->work_after[step])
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
