/* The work clock S(t) = integral of (1 - h) dt, over one window: a run of steps whose slowdowns h
   are already known. Within step k,

       S(t) = S_k + (1 - h_k) (t - t_k),    t(S) = t_k + (S - S_k) / (1 - h_k)

   Time and work are whole numbers of ticks. Integer sums do not depend on their order, so the
   result is the same to the bit however jobs are cut into blocks, threads and pauses. */
#pragma once

#include "dde/grid/ticks.h"

typedef struct {
    Ticks time, work;
} ClockReading;

/* For each step, y = (intercept + slope x) / STEP_TICKS. An intercept may wrap round 2^64. */
typedef struct {
    _Alignas(CACHE_LINE) Ticks intercept[MAX_WINDOW], slope[MAX_WINDOW];
} Lines;

ALWAYS_INLINE Ticks line_at(const Lines *lines, size_t step, Ticks x)
{
    return (lines->intercept[step] + lines->slope[step] * x) >> STEP_BITS;
}

/* A fast path for a window with many events: it gives the same bits with no search and no division.
 */
typedef struct {
    Lines work_by_time, time_by_work;
    /* The step that reaches some work is (work + cell_bias[work >> CELL_BITS]) >> CELL_BITS. Below
       half speed two steps can begin in one cell, and that may then give too late a step. */
    Ticks cell_bias[MAX_CELLS_A_STEP * (MAX_WINDOW + 1)];
    bool below_half_speed;
} ClockIndex;

/* Apart from `origin`, times and work are counted from the start of the window. */
typedef struct {
    _Alignas(CACHE_LINE) Ticks step_work[MAX_WINDOW]; /* the work of each step */
    Ticks work_before[MAX_WINDOW + 1];                /* each step, and the window's end */
    ClockReading origin;
    size_t steps;
    bool is_indexed;
    ClockIndex index;
} WorkClock;

/* Opens a window where the present one ends, with each step's slowdown from -1 to below 1. It gets
   an index if the `events` that are expected in a step repay that. The slowdowns are padded to
   whole vectors. */
void work_clock_open(WorkClock *clock, const double *slowdown, size_t steps, double events);

/* Makes it a clock that is never slowed, and has an exact inverse. That serves for every window. */
void work_clock_open_wall(WorkClock *clock);

static inline ClockReading work_clock_end(const WorkClock *clock)
{
    return (ClockReading){.time = clock->origin.time + clock->steps * STEP_TICKS,
                          .work = clock->origin.work + clock->work_before[clock->steps]};
}

/* S(t), for a time within the window. */
ALWAYS_INLINE Ticks work_at_time(const WorkClock *clock, Ticks time)
{
    assert(time >> STEP_BITS < clock->steps);
    return work_in_steps(clock->work_before, clock->step_work, time);
}

/* t(S), for work that is reached within the window. */
ALWAYS_INLINE Ticks search_time(const WorkClock *clock, Ticks work)
{
    assert(work < clock->work_before[clock->steps]);
    return time_in_steps(clock->work_before, clock->step_work, clock->steps, work);
}

/* `below_half_speed` is the index's own flag, which a caller can test once, outside its loop. */
ALWAYS_INLINE size_t indexed_step(const WorkClock *clock, Ticks work, bool below_half_speed)
{
    size_t step = (work + clock->index.cell_bias[work >> CELL_BITS]) >> CELL_BITS;
    if (below_half_speed) {
        step -= work < clock->work_before[step];
        while (work < clock->work_before[step])
            step--;
    }
    return step;
}

ALWAYS_INLINE Ticks time_at_work(const WorkClock *clock, Ticks work)
{
    if (!clock->is_indexed)
        return search_time(clock, work);
    const size_t step = indexed_step(clock, work, clock->index.below_half_speed);
    return line_at(&clock->index.time_by_work, step, work);
}

/* The time, counted from 0, must lie from the window's start to its end. */
static inline ClockReading work_clock_at(const WorkClock *clock, Ticks time)
{
    const Ticks offset = time - clock->origin.time;
    if (offset == clock->steps * STEP_TICKS)
        return work_clock_end(clock);
    return (ClockReading){.time = time, .work = clock->origin.work + work_at_time(clock, offset)};
}
