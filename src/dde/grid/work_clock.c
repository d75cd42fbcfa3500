#include "dde/grid/work_clock.h"

#include "base/running_sums.h"

/* With fewer events a step than this, an index costs more than it saves. */
#define EVENTS_FOR_INDEX 0.4

typedef Ticks Cells __attribute__((vector_size(MAX_CELLS_A_STEP * sizeof(Ticks))));

/* Every cell that a step could reach points to it, until a later step takes that cell. The bias of
   the first one tells the work before the step's start from that after it. */
ALWAYS_INLINE void index_cells(const WorkClock *clock, Ticks *restrict cell_bias)
{
    const Cells to_cell = {UINT64_MAX, -CELL_TICKS, -CELL_TICKS, -CELL_TICKS};
    Cells of_step = -(Cells){0, 1, 2, 3} * CELL_TICKS;
#pragma GCC unroll 4
    for (size_t step = 0, steps = clock->steps; step <= steps; step++) {
        const Ticks work = clock->work_before[step];
        const Cells biases = of_step - (to_cell & work);
        memcpy(&cell_bias[work >> CELL_BITS], &biases, sizeof biases);
        of_step += CELL_TICKS;
    }
}

VECTORISED static void make_index(const WorkClock *clock, ClockIndex *restrict index)
{
    Ticks shortfalls = 0;
    for (size_t step = 0, steps = whole_vectors(clock->steps); step < steps; step++) {
        const Ticks time = step * STEP_TICKS, work = clock->work_before[step];
        const Ticks step_work = clock->step_work[step], inverse = inverse_step_work(step_work);
        index->work_by_time.slope[step] = step_work;
        index->work_by_time.intercept[step] = work * STEP_TICKS - step_work * time;
        index->time_by_work.slope[step] = inverse;
        index->time_by_work.intercept[step] = time * STEP_TICKS - inverse * work;
        shortfalls |= step < clock->steps ? step_work - CELL_TICKS : 0;
    }
    index_cells(clock, index->cell_bias);
    index->below_half_speed = (int64_t)shortfalls < 0;
}

VECTORISED static void integrate_speed(WorkClock *restrict clock, const double *restrict slowdown)
{
    const size_t steps = clock->steps;
    for (size_t step = 0; step < whole_vectors(steps); step++)
        clock->step_work[step] = step_work_at(slowdown[step]);
    running_sums(0, clock->step_work, steps, clock->work_before + 1);
}

void work_clock_open(WorkClock *clock, const double *slowdown, size_t steps, double events)
{
    assert(steps <= MAX_WINDOW);
    clock->origin = work_clock_end(clock);
    clock->steps = steps;
    if (steps == 1)
        clock->work_before[1] = clock->step_work[0] = step_work_at(slowdown[0]);
    else
        integrate_speed(clock, slowdown);
    clock->is_indexed = FAST_PATHS && steps > 1 && events >= EVENTS_FOR_INDEX;
    if (clock->is_indexed)
        make_index(clock, &clock->index);
}

void work_clock_open_wall(WorkClock *clock)
{
    static const double no_slowdown[MAX_WINDOW];
    clock->steps = MAX_WINDOW;
    integrate_speed(clock, no_slowdown);
    clock->is_indexed = true;
    make_index(clock, &clock->index);
    clock->index.time_by_work = clock->index.work_by_time;
}
