/* The network on the grid. It turns the controllers' commands into each group's speed for the next
   window, which is as long as the shortest delay allows, and each finished window into loads. */
#pragma once

#include "dde/block.h"
#include "dde/regulator.h"

_Static_assert((int)MAX_WINDOW <= (int)MAX_PIECES, "the meter takes a window at once");

/* A group's way through the run. */
typedef struct {
    Clock clock;
    Edges edges;
    Pieces pieces;   /* the window's steps; a load of 1 is all its jobs at full speed */
    uint64_t level;  /* the weight that is computing when the window opens */
    uint64_t weight; /* of all its jobs */
    double per_weight;

    /* For a delay shorter than the step. */
    double commanded; /* the slowdown from the other controllers */
    double owed;      /* slowdown that the last step should have had, and did not */
} Team;

typedef struct {
    const Problem *problem;
    uint64_t steps; /* in the whole run */
    size_t window;  /* steps in a full window */
    Team *teams;    /* one for each group */
    Regulator *regulators;
    bool any_prompt, slowing_saves;
    double most; /* slowdown, of any controller */
    Pieces sum;  /* room to work in */
} Pacer;

/* Steps in a full window. */
size_t pacer_window(double delay, double step, double period);

bool pacer_start(Pacer *pacer, const Problem *problem);
void pacer_free(Pacer *pacer);

/* Adds a block's jobs to the team, before the first plan. */
void team_weigh(Team *team, Weights weights);

/* Opens the next window on every team's clock. */
void pacer_plan(Pacer *pacer);

/* Takes the edges of the window that all jobs have just passed, and clears them. */
void pacer_settle(Pacer *pacer);
