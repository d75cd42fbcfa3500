/* Steps the averaged model through time, with GSL's Cash-Karp stepper at a fixed step. A delayed
   field comes from the trail of earlier steps. */
#pragma once

#include "theory/daido.h"
#include "theory/history_buffer.h"

#include <gsl/gsl_odeiv2.h>

typedef struct {
    Daido *model;
    const Fleet *fleet;
    double *theta;
    double step;
    double frame_rate; /* kept, as a finished flow outlives its model */
    double lag;        /* the delay in steps; 0 if the closure keeps none */
    size_t steps_taken, last_step;
    double complex field[MAX_HARMONICS]; /* at the present step */
    HistoryBuffer fields;
    size_t past_steps; /* rows of it that come before step 0; none unless there was a run before */
    uint64_t noise_drawn; /* half steps, over all runs of a continuation */

    gsl_odeiv2_step *stepper;
    double *slope, *step_error;
} Flow;

/* A step that resolves the coupling and the beats between jobs. */
double flow_step_for(double coupling, double beat, double period, double delay);

typedef struct {
    double *theta;       /* the starting phases, which the flow takes over */
    const Flow *earlier; /* the run before, in a continuation; else NULL */
    double delay;
    double end;    /* if the state is handed on, the time that must fall on a step; else 0 */
    double memory; /* how far back the trail must reach */
} Launch;

/* The model is left placed at the present step. */
bool flow_start(Flow *flow, Daido *model, const Fleet *fleet, Launch launch);
bool flow_advance(Flow *flow);
void flow_free(Flow *flow);
