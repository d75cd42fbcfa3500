/* The clocks of one group over a window, one for each susceptibility. Each counts from a base of
   its own, so a reading also says which clock it is of, and one array can hold every job's `due`.
 */
#pragma once

#include "dde/grid/work_clock.h"
#include "fleet/waveform.h"

/* A fleet on the fast path of events.h has only the work clock. */
typedef struct {
    WorkClock work;
    WorkClock *later; /* those from WALL_CLOCK on */
    const WorkClock *of[MAX_CLOCKS];
} StageClocks;

/* False if memory is short. The caller frees `later`, and must not move the clocks. */
bool stage_clocks_init(StageClocks *clocks, const ClockSet *set);

/* Opens the window that the work clock has just opened on the others too. */
void open_later_clocks(StageClocks *clocks, const ClockSet *set, const double *slowdown,
                       double events);

/* These two convert between a reading and a time within the window, counted from its start. */
ALWAYS_INLINE Ticks reading_in_window(const WorkClock *clock, Ticks time)
{
    return clock->origin.work + work_at_time(clock, time);
}

ALWAYS_INLINE Ticks time_in_window(const WorkClock *clock, Ticks reading)
{
    return time_at_work(clock, reading - clock->origin.work);
}

/* What each clock reads at one time. */
typedef struct {
    Ticks of[MAX_CLOCKS];
} ClockReadings;

ALWAYS_INLINE void read_clocks(const StageClocks *clocks, size_t count, Ticks time,
                               ClockReadings *readings)
{
    readings->of[WORK_CLOCK] = work_clock_at(&clocks->work, time).work;
    readings->of[WALL_CLOCK] = WAITING + time;
    for (size_t c = FIRST_PARTIAL_CLOCK; c < count; c++)
        readings->of[c] = work_clock_at(clocks->of[c], time).work;
}
