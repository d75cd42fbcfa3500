/* Finds the jobs of a block whose next event falls within a range. */
#pragma once

#include "dde/clock.h"

/* A block is padded to whole squads, with jobs that are never due. */
enum { MAX_BLOCK_JOBS = 16384, SQUAD = 16 };

typedef uint16_t Slot; /* a job's place in its block */

typedef struct {
    const Slot *at;
    size_t count;
} Slots;

/* It is filled without branches: write the slot anyway, and count it only if it belongs. */
typedef struct {
    size_t count;
    Slot slots[MAX_BLOCK_JOBS + SQUAD];
} Agenda;

static inline size_t squads_for(size_t jobs)
{
    return (jobs + SQUAD - 1) / SQUAD;
}

/* Lists the jobs whose `due` is at least `base` and below `base + limit`. It looks at the squads
 * that start at those slots, or if they are NULL at the first `count` jobs. */
void sift_jobs(const Ticks *due, Slots squads, Ticks base, Ticks limit, Agenda *agenda);
