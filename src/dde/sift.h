/* Finds the jobs of a block that have an event due.

   A job's `due` is the work at which it finishes computing, or WAITING plus the time at which it
   starts again. Read as signed, every waiting job then comes before every computing one, and read
   as unsigned, after; so one comparison tests for each kind of event. */
#pragma once

#include "dde/clock.h"

#define WAITING ((Ticks)1 << 63)

enum { BLOCK_JOBS = 4096, SIFT_LANES = 8 };

typedef uint16_t Slot; /* a job's place in its block */

/* The lists are filled without branches: write the slot anyway, and count it only if it belongs. */
typedef struct {
    size_t finishes, starts;
    Slot finishing[BLOCK_JOBS + SIFT_LANES], starting[BLOCK_JOBS + SIFT_LANES];
} Agenda;

/* Each fills the agenda with the jobs that are due before `until`. */
void sift_all(const Ticks *due, size_t count, Moment until, Agenda *agenda);
void sift_some(const Ticks *due, const Slot *candidates, size_t count, Moment until, Agenda *agenda);
