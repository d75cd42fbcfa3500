/* What the two methods of integration have in common.

   Neither steps every job at every step. The computing jobs of a group share a speed s(t), so the
   work clock S(t), the integral of s, tells when each will finish: a job that starts at t finishes
   when S reaches S(t) + C, and starts again M later. A job costs two events an iteration. */
#pragma once

#include "dde/tap.h"
#include "model/model.h"

typedef struct {
    const Point *point;
    const ControlTree *tree;
    const Taps *taps;
    double duration;
    double elapsed; /* before time 0, in a continuation */
    double step;    /* of the grid */
    const Context *context;
} Problem;

/* How far background.file lies above its mean over a span of the run, as a load on that feed. */
static inline double background_load(const Problem *problem, const PowerSum *feed, double from,
                                     double until)
{
    const BackgroundSettings *background = &problem->point->settings.background;
    return (background->power + background_from_file(problem->point, from, until) -
            background->mean) /
           feed->supply.swing;
}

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

    /* For a batch of a group's jobs, x within the present iteration and, unless `iterations` is
       NULL, the iterations begun since time 0. Batches of ORDER_BATCH tile the group. */
    void (*read)(const Stepper *, size_t group, size_t first, size_t count, double *x,
                 double *iterations);
    /* Only x, and to single precision, which is quicker. */
    void (*glance)(const Stepper *, size_t group, size_t first, size_t count, float *x);
    double (*slowdown)(const Stepper *, size_t group);
} Method;

struct Stepper {
    const Method *method;
};

extern const Method exact_method, grid_method;
