/* The two events of a job on the grid. This is where a run spends its time. */
#pragma once

#include "dde/block.h"

/* One block's way through a part of a window. */
typedef struct {
    Block *block;
    const Clock *clock;
    Edges *edges;
    size_t weight_mask; /* 0 if jobs weigh the same, so that only the first weight is ever read */
    /* A plain block sums each step's edges in one word: their number high, and their times low. */
    Ticks tallies[MAX_WINDOW];
} Pass;

void pass_begin(Pass *pass, Block *block, const Clock *clock, Edges *edges);

/* Each moves the agenda's jobs to their next event, and notes their edges. */
void finish_computing(Pass *pass, const Agenda *agenda);
void start_computing(Pass *pass, const Agenda *agenda);

/* Only now are all of the pass's edges in `edges`. */
void pass_end(Pass *pass);
