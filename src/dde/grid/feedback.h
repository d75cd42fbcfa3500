/* Closes the loop on the grid, a window at a time. For each step k of the window,

       h_k of a group = the greatest slowdown that a controller above it commands
       u_k of a group = the sum over its clocks of q(1 - sigma h_k) * the exact mean over the step
   of the weight that is drawn on that clock u_k at a probe = the sum over its groups of their share
   * u_k, plus what jobs at rest and any background add */
#pragma once

#include "dde/grid/predictor_corrector.h"

typedef struct {
    const Problem *problem;
    uint64_t run_steps;
    size_t window_steps; /* in a full window */
    Steps window;        /* the present one */
    GroupState *groups;
    size_t channels;
    GridController *controllers;
    bool any_implicit;
    Predictor predictor;
} Feedback;

/* Makes a piece of each step of the window. */
ALWAYS_INLINE void time_pieces(Pieces *pieces, Steps window)
{
    const double first = (double)(int64_t)window.first;
    pieces->count = window.count;
    pieces->from = first * window.length;
    for (int step = 0; step < (int)whole_vectors(window.count); step++)
        pieces->until[step] = (first + (step + 1)) * window.length;
}

/* False if memory is short; free the feedback either way. */
bool feedback_init(Feedback *feedback, const Problem *problem);
void feedback_free(Feedback *feedback);

/* Adds a block's jobs to its group, before the first window opens. */
void feedback_add_weights(Feedback *feedback, size_t group, WeightSums weights);

/* Finds the slowdowns of the next window, and opens it on every group's clocks. */
void feedback_open_window(Feedback *feedback);

/* Turns the edges of the window that all jobs have just passed into loads, and clears them. */
void feedback_close_window(Feedback *feedback);
