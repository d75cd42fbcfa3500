/* What the two methods of integration have in common.

   Neither steps every job at every step. All computing jobs share one speed s(t), so the work
   clock S(t), the integral of s, tells when each will finish: a job that starts at t finishes when
   S reaches S(t) + C, and starts again M later. A job costs two events an iteration. */
#pragma once

#include "control/throttle.h"
#include "dde/meter.h"
#include "model/model.h"

typedef struct {
    const Fleet *fleet;
    Throttle throttle;
    double delay, duration;
    const SensorSettings *sensor;
    double elapsed; /* before time 0, in a continuation */
    double step;    /* of the grid */
    const Past *past;
    Meter *meter;
    const Context *context;
} Problem;

typedef struct Stepper Stepper;

typedef struct {
    /* Starts each job at the fractional part of its phase in the fleet. NULL if memory is short. */
    Stepper *(*create)(const Problem *);
    void (*destroy)(Stepper *);

    /* Takes every job to time `until`. Where a run pauses changes no bit of it. */
    bool (*advance)(Stepper *, double until, Error *);
    /* Puts jobs back to these phases of computing, now; NaN spares a job. False if memory is
       short. */
    bool (*kick)(Stepper *, const double *phases);
    /* Hands the meter what is left, once the jobs have reached the end. */
    void (*finish)(Stepper *);

    /* For a batch of jobs, x within the present iteration and, unless `iterations` is NULL, the
       iterations begun since time 0. `first` is a multiple of ORDER_BATCH, and `count` at most
       it. */
    void (*read)(const Stepper *, size_t first, size_t count, double *x, double *iterations);
} Method;

struct Stepper {
    const Method *method;
};

extern const Method exact_method, grid_method;
