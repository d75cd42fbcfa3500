#include "dde/grid/work_clock.h"

ALWAYS_INLINE Ticks nearest_ticks(double x)
{
    return (DoubleBits){.value = x + 0x1p52}.bits ^ TWO_TO_52_BITS;
}

VECTORISED void work_clock_open(WorkClock *restrict clock, const double *restrict slowdown,
                                size_t steps)
{
    assert(steps <= MAX_WINDOW);
    clock->origin = work_clock_end(clock);
    clock->steps = steps;
    PiecewiseLinear *forward = &clock->work_by_time, *inverse = &clock->time_by_work;
    for (size_t step = 0; step < steps; step++) {
        assert(slowdown[step] >= -1 && slowdown[step] < 1);
        forward->slope[step] = nearest_ticks((1 - slowdown[step]) * STEP_TICKS);
        /* This is rounded down, so that no work within a step maps to a time beyond it. */
        inverse->slope[step] =
            nearest_ticks(STEP_TICKS * STEP_TICKS / ticks_to_double(forward->slope[step])) - 1;
    }

    Ticks work = 0;
    bool below_half_speed = false;
    clock->cell_bias[0] = 0;
    for (size_t step = 0; step < steps; step++) {
        const Ticks time = step * STEP_TICKS, gained = forward->slope[step];
        forward->intercept[step] = work * STEP_TICKS - gained * time;
        inverse->intercept[step] = time * STEP_TICKS - inverse->slope[step] * work;

        /* Every cell that could begin in this step points to it, until a later step takes it. */
        const size_t first = work / CELL_TICKS + 1;
        for (size_t i = 0; i < MAX_CELLS_A_STEP; i++)
            clock->cell_bias[first + i] = (step - first - i) * CELL_TICKS;
        work += gained;
        clock->work_after[step] = work;
        if (work / CELL_TICKS >= first || step == 0)
            clock->cell_bias[work / CELL_TICKS] = (step + 1) * CELL_TICKS - work;
        else
            below_half_speed = true;
    }
    clock->below_half_speed = below_half_speed;
}
