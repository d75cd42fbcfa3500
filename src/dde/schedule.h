/* For short windows, in which few of a block's jobs have an event. Now and then the jobs that fall
   due soon for one kind of event are sorted into buckets, and each window takes the next of them.

   A schedule is used for no longer than the shortest phase that ends in its event. So no job can
   fall due in it that was not there when it was drawn up, and nothing is ever inserted. */
#pragma once

#include "dde/sift.h"

enum { BUCKETS = 1024 };

typedef struct {
    Ticks from, until; /* the range of `due` that it has */
    Ticks base;        /* of the first bucket */
    unsigned shift;    /* a bucket is 2^shift ticks wide */
    size_t taken;
    Slot ends[BUCKETS + 1]; /* of each bucket, in `slots` */
    Slot *slots;            /* room for the whole block */
} Schedule;

void schedule_draw_up(Schedule *schedule, const Ticks *due, size_t count, Ticks from, Ticks until);

/* Whether it has all that are due before `limit`, given the shortest phase so far. */
static inline bool schedule_reaches(const Schedule *schedule, Ticks limit, Ticks shortest)
{
    return limit <= schedule->until && limit - schedule->from <= shortest;
}

/* The jobs that are due before a limit that it reaches, and were not taken before. */
static inline Slots schedule_take(Schedule *schedule, const Ticks *due, Ticks limit)
{
    Slot *slots = schedule->slots;
    const size_t first = schedule->taken;
    const Ticks into = limit - schedule->base;
    const size_t bucket = into >> schedule->shift;
    /* All before the limit's own bucket are due. Those within it that are go to its front. */
    size_t taken = max_size(first, bucket ? schedule->ends[bucket - 1] : 0);
    const size_t end = into % ((Ticks)1 << schedule->shift) ? schedule->ends[bucket] : 0;
    for (size_t i = taken; i < end; i++) {
        const Slot slot = slots[i];
        slots[i] = slots[taken];
        slots[taken] = slot;
        taken += due[slot] < limit;
    }
    schedule->taken = taken;
    return (Slots){slots + first, taken - first};
}
