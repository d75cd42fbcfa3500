/* The grid's work clock over one window: the run of steps whose speeds are already known.

   Time and work are fixed-point numbers of steps. Integer sums do not depend on their order, so
   the result is the same to the bit however jobs are cut into blocks, threads and pauses. */
#pragma once

#include "base/common.h"

typedef uint64_t Ticks;

enum {
    STEP_BITS = 26,
    CELL_BITS = STEP_BITS - 1, /* the index from work to step has a cell for each half step */
    MAX_WINDOW = 256,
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
       provided that no two steps end in one cell, which takes a speed below a half.
       If any do, the clock crawls, and the sum may fall short. */
    Ticks cell_bias[MAX_CELLS_A_STEP * (MAX_WINDOW + 1) + 1];
    bool crawls;
} Clock;

/* AVX2 cannot convert a 64-bit integer, but it can plant 52 bits in a double's significand. */
ALWAYS_INLINE double ticks_to_double(Ticks ticks)
{
    union {
        double value;
        uint64_t bits;
    } planted = {0x1p52};
    planted.bits |= ticks;
    return planted.value - 0x1p52;
}

static inline Ticks along(const Lines *lines, size_t step, Ticks x)
{
    return (lines->intercept[step] + lines->slope[step] * x) >> STEP_BITS;
}

static inline Moment clock_end(const Clock *clock)
{
    return (Moment){clock->origin.time + clock->steps * STEP_TICKS,
                    clock->origin.work + (clock->steps ? clock->work_after[clock->steps - 1] : 0)};
}

/* Opens a window where the present one ends, with each step's slowdown from -1 to below 1. */
void clock_open(Clock *clock, const double *slowdown, size_t steps);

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
