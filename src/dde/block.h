/* A block of jobs on the grid. Within a window the speed is known, so each block advances on its
   own, in cache, and reports only the edges that its jobs put on the load. */
#pragma once

#include "dde/calendar.h"
#include "dde/sift.h"
#include "fleet/fleet.h"

/* A weight of 1 as an integer. A sum of weights times a time within a step then fits in 63 bits. */
#define FULL_WEIGHT 0x1p36

#define WAITING ((Ticks)1 << 63)

/* What the jobs' edges do to the weight that is computing, in each step of a window. The sums are
   signed, modulo 2^64. */
typedef struct {
    uint64_t change[MAX_WINDOW]; /* from the step's start to its end */
    uint64_t moment[MAX_WINDOW]; /* each change times its time in the window */
} Edges;

typedef struct {
    const Fleet *fleet;
    size_t group;
    size_t first, count; /* of the fleet's jobs */
    double ticks_a_second;

    Ticks shortest_compute;
    bool is_plain; /* its jobs weigh the same, and it has no calendar */

    /* The work at which a computing job finishes, or WAITING plus the time of its next start. */
    Ticks due[BLOCK_JOBS];
    Ticks compute[BLOCK_JOBS], comm[BLOCK_JOBS]; /* C, and M with any wait for a slot */
    uint64_t weight[BLOCK_JOBS];
    uint32_t iterations[BLOCK_JOBS];

    /* In a long window most jobs have an event, and looking at all is quicker than a calendar. */
    bool uses_calendar;
    Calendar calendars[2]; /* of compute ends by work, and of starts by time */
    Slot next[BLOCK_JOBS];
} Block;

typedef struct {
    uint64_t all, computing;
} Weights;

/* Fills in the jobs, at time 0, once the members up to `ticks_a_second` and `uses_calendar` are
 * set. */
void block_start(Block *block, Weights *weights);

/* Handles the events in [from, until), a part of the clock's window, and adds to `edges`. */
void block_advance(Block *block, const Clock *clock, Moment from, Moment until, Edges *edges);

/* Puts jobs back to the phases, indexed by the fleet's jobs, that are not NaN. */
void block_kick(Block *block, const Clock *clock, Moment now, const double *phases, Edges *edges);

/* Each job's x within its present iteration. */
void block_read(const Block *block, Moment now, size_t first, size_t count, double *x);
