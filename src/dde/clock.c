#include "dde/clock.h"

/* Rounds to the nearest integer below 2^52 by way of a double's significand, which vectorises. */
ALWAYS_INLINE Ticks nearest_ticks(double x)
{
    const union {
        double value;
        uint64_t bits;
    } sum = {x + 0x1p52};
    return sum.bits & ((UINT64_C(1) << 52) - 1);
}

ALWAYS_INLINE void open_window(Clock *restrict clock, const double *restrict slowdown, size_t steps)
{
    clock->origin = clock_end(clock);
    clock->steps = steps;
    Lines *forth = &clock->work_by_time, *back = &clock->time_by_work;
    for (size_t step = 0; step < steps; step++) {
        forth->slope[step] = nearest_ticks((1 - slowdown[step]) * STEP_TICKS);
        /* Rounded down, so that no work within a step maps to a time beyond it. */
        back->slope[step] =
            nearest_ticks(STEP_TICKS * STEP_TICKS / ticks_to_double(forth->slope[step])) - 1;
    }

    Ticks work = 0;
    bool crawls = false;
    clock->cell_bias[0] = 0;
    for (size_t step = 0; step < steps; step++) {
        const Ticks time = step * STEP_TICKS, gained = forth->slope[step];
        forth->intercept[step] = work * STEP_TICKS - gained * time;
        back->intercept[step] = time * STEP_TICKS - back->slope[step] * work;

        /* Claim every cell that could begin in this step; later steps take back the others. */
        const size_t first = work / CELL_TICKS + 1;
        for (size_t i = 0; i < MAX_CELLS_A_STEP; i++)
            clock->cell_bias[first + i] = (step - first) * CELL_TICKS - i * CELL_TICKS;
        work = clock->work_after[step] = work + gained;
        if (work / CELL_TICKS >= first || step == 0)
            clock->cell_bias[work / CELL_TICKS] = (step + 1) * CELL_TICKS - work;
        else
            crawls = true;
    }
    clock->crawls = crawls;
}

VECTORISED static void open_long_window(Clock *restrict clock, const double *restrict slowdown,
                                        size_t steps)
{
    open_window(clock, slowdown, steps);
}

void clock_open(Clock *clock, const double *slowdown, size_t steps)
{
    if (steps == 1)
        open_window(clock, slowdown, 1);
    else
        open_long_window(clock, slowdown, steps);
}
