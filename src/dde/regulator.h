/* One controller on the grid: the load of past steps goes in, and comes out one delay later as a
   command, which is a slowdown or a dimmer's notches. */
#pragma once

#include "dde/filter.h"
#include "dde/stepper.h"

typedef struct {
    const Problem *problem;
    const Controller *controller;
    Tap *tap;
    size_t lag;      /* the whole steps in the delay */
    double late;     /* and the share of a step that is left */
    double *history; /* a ring with the mean load of each of the last `lag` steps */
    size_t oldest;   /* its next to be sensed, and then replaced */
    double last_sensed;
    double per_watt; /* of load */
    bool filters;    /* there is more to the sensor than the delay */
    Filter filter;
} Regulator;

/* The whole steps in a delay, forgiving rounding. */
double whole_lag(double delay, double step);

/* For a run of that many steps. False if memory is short. */
bool regulator_start(Regulator *regulator, const Problem *problem, size_t controller, double steps);
void regulator_free(Regulator *regulator);

/* Whether its command in a step depends on the load of that very step. */
static inline bool regulator_is_prompt(const Regulator *regulator)
{
    return regulator->lag == 0 && !regulator->controller->dims;
}

/* If it is not: the commands for the steps from `first` on, no more than the lag or else one. */
void regulator_command(Regulator *regulator, uint64_t first, size_t steps, double *commands);

/* If it is: its reading of the next step is `*known` plus `*share` times that step's load. */
void regulator_foresee(const Regulator *regulator, double *known, double *share);

/* Takes the loads of the steps that it last commanded. */
void regulator_sense(Regulator *regulator, const double *loads, size_t steps);
