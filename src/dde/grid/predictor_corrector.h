/* Solves for implicit controllers, whose delay is shorter than the step, so that a step's load sets
   its own slowdown:

       h_k = law(known + slope * u_k(h_k))

   The load u_k is not known when the step opens. It is predicted from what jobs draw then, and
   the error in h_k is added to the next step. The work clock is then never off by more than one
   step's error, which keeps the method second order. */
#pragma once

#include "dde/grid/controller.h"
#include "dde/grid/group_state.h"

typedef struct {
    const Problem *problem;
    GroupState *groups;
    const GridController *controllers;
    bool power_follows_speed; /* in any domain */
    double max_slowdown;      /* of any controller */
} Predictor;

/* Call this once the explicit controllers have set the slowdown of each group's step. */
void predict_slowdowns(const Predictor *predictor, Steps step);

/* Call this once each group's channels hold their means over the step. */
void correct_slowdowns(const Predictor *predictor, Steps step);
