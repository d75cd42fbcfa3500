/* The grid's arithmetic on whole ticks of time and work, which the CPU and the kernel share.
   work_clock.h and stage_clocks.h say what the clocks are. */
#pragma once

#include "fleet/stage_arithmetic.h"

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

/* The base of the wall clock. This bit marks a two-level job that communicates. */
#define WAITING ((Ticks)1 << 63)

/* No clock reaches this. */
#define NEVER UINT64_MAX

/* The partial clocks share the top quarter of the range, which limits a run that has any. */
#define MAX_PARTIAL_CLOCK_STEPS 0x1p31

static inline Ticks clock_base(size_t clock)
{
    if (clock < FIRST_PARTIAL_CLOCK)
        return clock == WORK_CLOCK ? 0 : WAITING;
    return WAITING + WAITING / 2 + ((Ticks)(clock - FIRST_PARTIAL_CLOCK) << 59);
}

/* The clock that a reading is of. */
static inline size_t clock_of(Ticks reading)
{
    if (reading < clock_base(FIRST_PARTIAL_CLOCK))
        return reading < WAITING ? WORK_CLOCK : WALL_CLOCK;
    return FIRST_PARTIAL_CLOCK + ((reading - clock_base(FIRST_PARTIAL_CLOCK)) >> 59);
}

/* A time within the run, on a grid with that step. */
static inline Ticks ticks_at(double time, double step)
{
    return (Ticks)rint(time / step * STEP_TICKS);
}

static inline Ticks to_ticks(double ticks)
{
    return nearest_whole(clamp(ticks, 1, MAX_ITERATION_STEPS * STEP_TICKS - 1));
}

/* The length of a stage that has this share of the leading stages, or of the last. */
ALWAYS_INLINE Ticks stage_ticks(double share, Ticks whole)
{
    return to_ticks(share * (double)(int64_t)whole);
}

ALWAYS_INLINE Ticks step_work_at(double slowdown)
{
    assert(slowdown >= -1 && slowdown < 1);
    return nearest_whole((1 - slowdown) * STEP_TICKS);
}

/* The ticks of time in STEP_TICKS of work, for a step that does that much. This is rounded down, so
   that no work within a step maps to a time beyond it. */
ALWAYS_INLINE Ticks inverse_step_work(Ticks step_work)
{
    return nearest_whole(STEP_TICKS * STEP_TICKS / whole_to_double(step_work)) - 1;
}

/* S(t), from the work before each step of a window and the work within it. */
ALWAYS_INLINE Ticks work_in_steps(LOCAL const Ticks *work_before, LOCAL const Ticks *step_work,
                                  Ticks time)
{
    const size_t step = time >> STEP_BITS;
    return work_before[step] + (time % STEP_TICKS * step_work[step] >> STEP_BITS);
}

/* t(S). It finds the step by bisection. */
ALWAYS_INLINE Ticks time_in_steps(LOCAL const Ticks *work_before, LOCAL const Ticks *step_work,
                                  size_t steps, Ticks work)
{
    size_t step = 0;
    for (size_t left = steps; left > 1; left -= left / 2)
        step = work >= work_before[step + left / 2] ? step + left / 2 : step;
    const Ticks within = work - work_before[step];
    return step * STEP_TICKS + (within * inverse_step_work(step_work[step]) >> STEP_BITS);
}

/* The mean weight over a step of a window, in that unit, from the weight when the step begins and
   the sums of its edges. */
ALWAYS_INLINE double mean_over_step(size_t step, uint64_t drawn_before, uint64_t change,
                                    uint64_t moment, double unit)
{
    const Ticks end = (step + 1) * STEP_TICKS;
    const uint64_t area = drawn_before * STEP_TICKS + change * end - moment;
    return (double)(int64_t)area * (unit / STEP_TICKS);
}

/* The load one delay ago, from those a whole lag ago and a step before that. */
static inline double delayed_load(double load, double previous, double fraction)
{
    return load + fraction * (previous - load);
}

/* The phase x of a two-level job, when the work clock and the wall clock have those readings. */
ALWAYS_INLINE double two_level_phase(Ticks due, Ticks compute, Ticks comm, Ticks work, Ticks wall)
{
    const Ticks length = compute + comm;
    const Ticks reached = (int64_t)due < 0 ? length + wall : compute + work;
    return whole_to_double(reached - due) / whole_to_double(length);
}

/* The same to single precision, for a job that does `rate` cycles a tick when not throttled. */
ALWAYS_INLINE float two_level_phase_f32(Ticks due, float rate, float duty, Ticks work, Ticks time)
{
    /* The bit for WAITING becomes the sign of the ticks that are left. */
    const Ticks marked = due - ((int64_t)due < 0 ? time : work);
    const double biased = (DoubleBits){.bits = marked | TWO_TO_52_BITS}.value;
    const float left = (float)(biased - copysign(0x1p52 - 0.5, biased));
    return (left < 0 ? 1 : duty) - fabsf(left) * rate;
}
