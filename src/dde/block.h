/* A block of jobs on the grid. Within a window the speed is known, so each block advances on its
   own, in cache, and reports only the edges that its jobs put on the load. */
#pragma once

#include "dde/schedule.h"
#include "fleet/fleet.h"

/* A weight of 1 as an integer. A sum of weights times a time within a step then fits in 63 bits. */
#define FULL_WEIGHT 0x1p36

/* See events.h. */
enum { TALLY_ROOM = 1 << 20 };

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
    bool has_short_windows; /* in a long one most jobs have an event, so it is quicker to look at
                               all */
} BlockPlan;

typedef struct {
    BlockPlan plan;
    bool is_plain; /* its jobs weigh the same, and it holds only the first's weight */
    bool iterations_differ;
    Ticks shortest_compute, shortest_comm; /* so far */
    int convoy_rest;                       /* passes before it is searched for convoys again */

    /* The work at which a computing job finishes, or WAITING plus the time of its next start. */
    Ticks *due;
    Ticks *compute, *comm; /* C, and M with any wait for a slot */
    uint64_t *weight;
    uint32_t *iterations;
    float *pace; /* cycles a tick, when not throttled */

    Schedule *schedules; /* of finishes, and of starts; NULL without short windows */
} Block;

typedef struct {
    uint64_t all, computing;
} Weights;

/* A multiple of 64. */
size_t block_bytes(BlockPlan plan);

/* Fills in the jobs, at time 0, in that much memory, which is aligned likewise. */
Weights block_start(Block *block, BlockPlan plan, char *memory);

/* Handles the events in [from, until), a part of the clock's window, and adds to `edges`. */
void block_advance(Block *block, const Clock *clock, Moment from, Moment until, Edges *edges);

/* Puts jobs back to the phases, indexed by the fleet's jobs, that are not NaN. */
void block_kick(Block *block, const Clock *clock, Moment now, const double *phases, Edges *edges);

/* Each job's x within its present iteration: in full, or to single precision. */
void block_read(const Block *block, Moment now, size_t first, size_t count, double *x);
void block_glance(const Block *block, Moment now, size_t first, size_t count, float *x);
