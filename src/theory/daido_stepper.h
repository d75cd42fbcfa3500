/* Steps the averaged model through time, by the classical Runge-Kutta method. The field
   that acts at the time t is the one that was measured at t - delay, read from the history of
   earlier steps by a cubic, so a higher order would gain nothing. Jitter is a diffusion of theta,
   with the variance jitter^2 an iteration. */
#pragma once

#include "base/buffer.h"
#include "theory/daido.h"
#include "theory/history_buffer.h"

typedef struct {
    Daido *model;
    const Fleet *fleet;
    double *theta;
    double step;
    double lag; /* the delay in steps; 0 if the closure keeps none */
    size_t steps_taken, last_step;
    double complex field[MAX_HARMONICS]; /* at the present step */
    HistoryBuffer fields;
    size_t past_steps; /* rows of `fields` that come before step 0; none without an earlier run */
    uint64_t noise_drawn; /* half steps, over all runs of a continuation */

    double *slope, *trial, *change; /* of a stage, its theta, and their weighted sum so far */
} DaidoStepper;

/* A step that resolves the coupling and the beats between jobs. */
double daido_step_size(double coupling, double beat, double period, double delay);

typedef struct {
    double delay;
    double end;    /* if the state will be saved, the time that must fall on a step; else 0 */
    double memory; /* how far back the history must reach */
    /* The stepper starts from what daido_stepper_save wrote, or without that from the phases. */
    const char *saved;
    const double *theta;
} DaidoStart;

/* False if memory is short. This and the next leave the model placed at the present step. */
bool daido_stepper_init(DaidoStepper *stepper, Daido *model, const Fleet *fleet, DaidoStart start);
void daido_stepper_advance(DaidoStepper *stepper);

void daido_stepper_save(const DaidoStepper *stepper, Buffer *buffer);
void daido_stepper_free(DaidoStepper *stepper);
