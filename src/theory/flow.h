/* Steps the averaged model through time, with GSL's Cash-Karp stepper at a fixed step. A delayed
   field comes from the trail of earlier steps. */
#pragma once

#include "theory/daido.h"
#include "theory/trail.h"

#include <gsl/gsl_odeiv2.h>

typedef struct {
    Daido *model;
    const Fleet *fleet;
    double *theta;
    double step;
    double lag; /* the delay in steps; 0 if the closure keeps none */
    size_t steps_taken;
    double complex field[MAX_HARMONICS]; /* at the present step */
    Trail fields;

    gsl_odeiv2_step *stepper;
    double *slope, *step_error;
} Flow;

/* A step that resolves the coupling and the beats between jobs. */
double flow_step_for(double coupling, double beat, double period, double delay);

/* Takes over `theta`, the starting phases. The model is left placed at the present step. */
bool flow_start(Flow *flow, Daido *model, const Fleet *fleet, double *theta, double delay,
                double duration);
bool flow_advance(Flow *flow);
void flow_free(Flow *flow);
