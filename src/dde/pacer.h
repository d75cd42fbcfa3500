/* The throttle on the grid: it turns the load of past steps into the speed of the next window,
   which is as long as the delay allows, and hands each finished step to the meter. */
#pragma once

#include "dde/block.h"
#include "dde/filter.h"
#include "dde/stepper.h"

_Static_assert((int)MAX_WINDOW <= (int)MAX_PIECES, "the meter takes a window at once");

typedef struct {
    const Problem *problem;
    uint64_t steps;    /* in the whole run */
    size_t lag;        /* the delay in steps; 0 if it is shorter than one */
    size_t window;     /* steps in a full window */
    double *history;   /* a ring with the mean load of each of the last `lag` steps */
    size_t oldest;     /* its next to be sensed, and then replaced */
    uint64_t level;    /* the weight that is computing when the window opens */
    double per_weight; /* 1 over the weight of all jobs */
    bool filters;      /* there is more to the sensor than the delay */
    Filter filter;
    Pieces pieces; /* the window's steps */

    /* For a delay shorter than the step. */
    double undelayed; /* the share of the present step that the sensor sees */
    double last_load;
    double owed; /* slowdown that the last step should have had, and did not */
} Pacer;

/* Steps in a full window. */
size_t pacer_window(double delay, double step, double period);

bool pacer_start(Pacer *pacer, const Problem *problem, Weights weights);
void pacer_free(Pacer *pacer);

/* Opens the clock's next window. */
void pacer_plan(Pacer *pacer, Clock *clock);

/* Takes the edges of the window that all jobs have just passed, and clears them. */
void pacer_settle(Pacer *pacer, const Clock *clock, Edges *edges);
