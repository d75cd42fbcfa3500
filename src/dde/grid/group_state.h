/* A group of jobs that share a speed, over the present window. */
#pragma once

#include "dde/grid/block.h"

_Static_assert((int)MAX_WINDOW <= (int)MAX_PIECES, "a probe takes a window at once");

typedef struct {
    WorkClock clock;
    Edges edges[MAX_WINDOW];
    Pieces pieces;      /* one for each step; a load of 1 is all its jobs at full speed */
    WeightSums weights; /* with those computing at the start of the window */
    double per_weight;  /* 1 / weights.all */

    /* Only predictor_corrector.c uses these. */
    double explicit_slowdown; /* what the explicit controllers command */
    double carried_error;     /* slowdown that the last step should have had, and did not */
} GroupState;
