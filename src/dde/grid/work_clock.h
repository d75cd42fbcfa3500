/* The work clock S(t) = integral of (1 - h) dt, over one window: a run of steps whose slowdowns h
   are already known. Within step k,

       S(t) = S_k + (1 - h_k) (t - t_k),    t(S) = t_k + (S - S_k) / (1 - h_k)

   Time and work are whole numbers of ticks. Integer sums do not depend on their order, so the
   result is the same to the bit however jobs are cut into blocks, threads and pauses. */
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

/* These limits on a run, and on one iteration, keep every product within 64 bits. */
#define MAX_RUN_STEPS 0x1p35
#define MAX_ITERATION_STEPS 0x1p25

typedef struct {
    Ticks time, work;
} ClockReading;

/* For each step, y = (intercept + slope x) / STEP_TICKS. An intercept may wrap round 2^64. */
typedef struct {
    Ticks intercept[MAX_WINDOW], slope[MAX_WINDOW];
} PiecewiseLinear;

/* Apart from `origin`, times and work are counted from the start of the window. */
typedef struct {
    ClockReading origin;
    size_t steps;
    Ticks work_after[MAX_WINDOW]; /* at the end of each step */
    PiecewiseLinear work_by_time, time_by_work;
    /* The step that reaches some work is (work + cell_bias[work >> CELL_BITS]) >> CELL_BITS. Below
       half speed two steps can end in one cell, and that may then give too early a step. */
    Ticks cell_bias[MAX_CELLS_A_STEP * (MAX_WINDOW + 1) + 1];
    bool below_half_speed;
} WorkClock;

/* From 2^52 on, a double's significand is a whole number. That gives conversions which vectorise,
   where AVX2 has none for 64-bit integers. */
#define TWO_TO_52_BITS UINT64_C(0x4330000000000000)

typedef union {
    double value;
    uint64_t bits;
} DoubleBits;

ALWAYS_INLINE double ticks_to_double(Ticks ticks)
{
    return (DoubleBits){.bits = ticks | TWO_TO_52_BITS}.value - 0x1p52;
}

static inline Ticks linear_at(const PiecewiseLinear *line, size_t step, Ticks x)
{
    return (line->intercept[step] + line->slope[step] * x) >> STEP_BITS;
}

static inline ClockReading work_clock_end(const WorkClock *clock)
{
    const Ticks work = clock->steps ? clock->work_after[clock->steps - 1] : 0;
    return (ClockReading){.time = clock->origin.time + clock->steps * STEP_TICKS,
                          .work = clock->origin.work + work};
}

/* Opens a window where the present one ends, with each step's slowdown from -1 to below 1. */
void work_clock_open(WorkClock *clock, const double *slowdown, size_t steps);

/* The step in which that much work is reached. `below_half_speed` is the clock's own flag, which a
   caller can test once, outside its loop. */
ALWAYS_INLINE size_t step_reaching(const WorkClock *clock, Ticks work, bool below_half_speed)
{
    assert(work < clock->work_after[clock->steps - 1]);
    size_t step = (work + clock->cell_bias[work >> CELL_BITS]) >> CELL_BITS;
    while (below_half_speed && work >= clock->work_after[step])
        step++;
    assert(work < clock->work_after[step] && (step == 0 || work >= clock->work_after[step - 1]));
    return step;
}

/* The time must lie from the window's start to its end. */
static inline ClockReading work_clock_at(const WorkClock *clock, Ticks time)
{
    const Ticks offset = time - clock->origin.time;
    assert(offset <= clock->steps * STEP_TICKS);
    if (offset == clock->steps * STEP_TICKS)
        return work_clock_end(clock);
    const Ticks work = linear_at(&clock->work_by_time, offset >> STEP_BITS, offset);
    return (ClockReading){.time = time, .work = clock->origin.work + work};
}
