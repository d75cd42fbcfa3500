#include "dde/grid/stage_clocks.h"

#include "base/array.h"

bool stage_clocks_init(StageClocks *clocks, const ClockSet *set)
{
    clocks->later = array_aligned(set->count - 1, sizeof(WorkClock));
    if (!clocks->later)
        return false;
    clocks->of[WORK_CLOCK] = &clocks->work;
    for (size_t c = WALL_CLOCK; c < set->count; c++) {
        clocks->later[c - 1].origin.work = clock_base(c);
        clocks->of[c] = &clocks->later[c - 1];
    }
    work_clock_open_wall(clocks->later);
    return true;
}

void open_later_clocks(StageClocks *clocks, const ClockSet *set, const double *slowdown,
                       double events)
{
    const Ticks time = clocks->work.origin.time;
    clocks->later->origin = (ClockReading){.time = time, .work = WAITING + time};
    for (size_t c = FIRST_PARTIAL_CLOCK; c < set->count; c++) {
        double own[MAX_WINDOW];
        for (size_t i = 0; i < whole_vectors(clocks->work.steps); i++)
            own[i] = set->susceptibility[c] * slowdown[i];
        work_clock_open(&clocks->later[c - 1], own, clocks->work.steps, events);
    }
}
