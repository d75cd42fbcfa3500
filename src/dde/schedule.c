#include "dde/schedule.h"

#include <string.h>

/* The loops read this many places before they write any. Many hosts keep a load from passing a
   store whose address is not yet known, and one job at a time would wait on that at every turn. */
enum { ABREAST = 8 };

/* A counting sort. The count is a multiple of ABREAST, and `last` the greatest bucket. */
static void sort_into_buckets(Schedule *schedule, const Slot *jobs, const Slot *buckets,
                              size_t count, size_t last)
{
    Slot places[MAX_BLOCK_JOBS], *restrict slots = schedule->slots;
    uint32_t sizes[BUCKETS + 1];
    memset(sizes, 0, (last + 1) * sizeof *sizes);
    size_t these[ABREAST];
    for (size_t i = 0; i < count; i += ABREAST) {
        for (size_t k = 0; k < ABREAST; k++)
            these[k] = buckets[i + k];
        for (size_t k = 0; k < ABREAST; k++)
            places[i + k] = (Slot)++sizes[these[k]];
    }
    for (size_t bucket = 0, placed = 0; bucket <= last; bucket++)
        schedule->ends[bucket] = (Slot)(placed += sizes[bucket]);
    for (size_t i = 0; i < count; i += ABREAST) {
        for (size_t k = 0; k < ABREAST; k++)
            these[k] = (size_t)(schedule->ends[buckets[i + k]] - places[i + k]);
        for (size_t k = 0; k < ABREAST; k++)
            slots[these[k]] = jobs[i + k];
    }
}

void schedule_draw_up(Schedule *schedule, const Ticks *due, size_t count, Ticks from, Ticks until)
{
    /* Buckets are aligned with the steps, so that starts need never be parted within one. */
    const size_t last = min_size(BUCKETS, 2 * count + 2);
    unsigned shift = 0;
    while ((until - from) >> shift >= last - 1)
        shift++;
    const Ticks base = from >> shift << shift;
    schedule->from = from;
    schedule->until = until;
    schedule->base = base;
    schedule->shift = shift;
    schedule->taken = 0;

    Agenda agenda;
    Slot buckets[MAX_BLOCK_JOBS];
    sift_jobs(due, (Slots){NULL, count}, base, until - base, &agenda);
    size_t found = agenda.count;
#pragma GCC unroll 4
    for (size_t i = 0; i < found; i++)
        buckets[i] = (Slot)((due[agenda.slots[i]] - base) >> shift);
    for (; found % ABREAST != 0; found++)
        agenda.slots[found] = buckets[found] = (Slot)last; /* it sorts last, and is never taken */
    sort_into_buckets(schedule, agenda.slots, buckets, found, last);
}
