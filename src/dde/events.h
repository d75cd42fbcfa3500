/* The two events of a job on the grid. This is where a run spends its time. */
#pragma once

#include "dde/block.h"

typedef enum { FINISH = -1, START = 1 } Event; /* and what it does to the load */

/* A block's jobs times its window's steps is at most TALLY_ROOM, so its times stay below this. */
enum { COUNT_BIT = 48 };
#define ONE_EDGE ((Ticks)1 << COUNT_BIT)

/* One block's way through a part of a window. */
typedef struct {
    Block *block;
    const Clock *clock;
    Edges *edges;
    /* A plain block sums each step's edges in one word: their number high, and their times low. */
    Ticks tallies[MAX_WINDOW];
} Pass;

void pass_begin(Pass *pass, Block *block, const Clock *clock, Edges *edges);

/* Each moves those jobs to their next event, and notes their edges. */
void finish_computing(Pass *pass, Slots jobs);
void start_computing(Pass *pass, Slots jobs);

/* Only now are all of the pass's edges in `edges`. */
void pass_end(Pass *pass);
