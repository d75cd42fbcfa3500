/* Finds the jobs of a block whose next event falls within a range. */
#pragma once

#include "dde/clock.h"

enum { BLOCK_JOBS = 4096, SIFT_LANES = 8 };

typedef uint16_t Slot; /* a job's place in its block */

/* It is filled without branches: write the slot anyway, and count it only if it belongs. */
typedef struct {
    size_t count;
    Slot slots[BLOCK_JOBS + SIFT_LANES];
} Agenda;

/* Each lists the jobs whose `due` is at least `base` and below `base + limit`; the first
   lists them in order. */
void sift_all(const Ticks *due, size_t count, Ticks base, Ticks limit, Agenda *agenda);
void sift_some(const Ticks *due, const Agenda *candidates, Ticks base, Ticks limit, Agenda *agenda);
