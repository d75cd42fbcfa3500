/* The clocks of one group over a window, one for each susceptibility. Each counts from a base of
   its own, so a reading also says which clock it is of, and one array can hold every job's `due`.
 */
#pragma once

#include "dde/grid/work_clock.h"
#include "fleet/waveform.h"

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

/* The wall clock needs no table. */
typedef struct {
    WorkClock work;
    WorkClock *partial; /* those from FIRST_PARTIAL_CLOCK on */
} StageClocks;

static inline const WorkClock *tabled_clock(const StageClocks *clocks, size_t clock)
{
    return clock == WORK_CLOCK ? &clocks->work : &clocks->partial[clock - FIRST_PARTIAL_CLOCK];
}

/* The time must lie from the window's start to its end. */
ALWAYS_INLINE Ticks clock_reading(const StageClocks *clocks, size_t clock, Ticks time)
{
    if (clock == WALL_CLOCK)
        return WAITING + time;
    return work_clock_at(tabled_clock(clocks, clock), time).work;
}

/* When a clock has a reading that lies within the window, counted from the window's start. */
ALWAYS_INLINE Ticks time_of_reading(const StageClocks *clocks, size_t clock, Ticks reading)
{
    if (clock == WALL_CLOCK)
        return reading - (WAITING + clocks->work.origin.time);
    const WorkClock *own = tabled_clock(clocks, clock);
    const Ticks work = reading - own->origin.work;
    return linear_at(&own->time_by_work, step_reaching(own, work, own->below_half_speed), work);
}

/* What each clock reads at one time. */
typedef struct {
    Ticks of[MAX_CLOCKS];
} ClockReadings;

ALWAYS_INLINE void read_clocks(const StageClocks *clocks, size_t count, Ticks time,
                               ClockReadings *readings)
{
    readings->of[WORK_CLOCK] = clock_reading(clocks, WORK_CLOCK, time);
    readings->of[WALL_CLOCK] = clock_reading(clocks, WALL_CLOCK, time);
    for (size_t c = FIRST_PARTIAL_CLOCK; c < count; c++)
        readings->of[c] = clock_reading(clocks, c, time);
}
