/* What the two methods of integration have in common.

   Neither steps every job at every step. The computing jobs of a group share a speed s(t), so

       dx_i/dt = (1 - chi_i h) / T_i

   is solved by the work clock S(t), the integral of s. A job that starts at t finishes when S
   reaches S(t) + C, with C = d_i T_i, and starts again M = T_i - C later. It costs two events an
   iteration. */
#pragma once

#include "dde/measure/probe.h"
#include "dde/state.h"
#include "fleet/scatter.h"
#include "model/model.h"
#include "signal/order.h"

typedef struct {
    const Point *point;
    const ControlTree *tree;
    const RunState *initial;
    const Probes *probes; /* which take the load as it is found */
    double duration;
    double step; /* of the grid */
    const Context *context;
} Problem;

/* `number` counts from the iteration that is under way at time 0. */
static inline Iteration problem_iteration(const Problem *problem, size_t job, uint64_t number)
{
    const double first = floor(problem->initial->phases[job]);
    return job_iteration(&problem->tree->fleet, job, (int64_t)first + (int64_t)number);
}

static inline double problem_next_start(const Problem *problem, size_t job, double ready)
{
    return next_start(&problem->tree->fleet, job, ready, problem->initial->elapsed);
}

static inline bool background_varies(const Problem *problem, const PowerSum *sum)
{
    return sum->has_background && problem->point->settings.background.file;
}

/* How far background.file lies above its mean over a span of the run, as a load on that sum. */
static inline double background_load(const Problem *problem, const PowerSum *sum, double from,
                                     double until)
{
    const BackgroundSettings *background = &problem->point->settings.background;
    const double watts = background->power + background_from_file(problem->point, from, until);
    return (watts - background->mean) / sum->power.swing;
}

/* Batches of ORDER_BATCH jobs tile each group. */
typedef struct {
    size_t group, first, count;
} JobBatch;

/* Moves a batch, zeroed at first, on through the whole fleet. False after the last. */
static inline bool next_batch(const ControlTree *tree, JobBatch *batch)
{
    batch->first += batch->count;
    if (batch->first == tree->fleet.count)
        return false;
    batch->group += batch->first == tree->groups[batch->group].jobs.end;
    batch->count = min_size(ORDER_BATCH, tree->groups[batch->group].jobs.end - batch->first);
    return true;
}

typedef struct {
    const struct Method *method;
    const Problem *problem;
} Stepper;

typedef struct Method {
    /* Starts from the problem's initial state. NULL if memory is short. */
    Stepper *(*create)(const Problem *);
    void (*destroy)(Stepper *);

    /* Takes every job to time `until`. Where a run pauses changes no bit of it. */
    bool (*advance)(Stepper *, double until, Error *);
    /* Puts jobs back to these phases of computing; NaN spares a job. False if memory is short. */
    bool (*kick)(Stepper *, const double *phases);
    /* Once the jobs are at the end, gives the probes what is left, and stores the state of each law
       in `final` unless that is NULL. Phases cannot be read afterwards. */
    void (*finish)(Stepper *, ControllerState *final);

    /* x within the present iteration, and the iterations begun since time 0. */
    void (*read_phases)(const Stepper *, JobBatch, double *x, double *iterations);
    /* Only x, and to single precision, which is quicker. */
    void (*read_phases_f32)(const Stepper *, JobBatch, float *x);
    double (*slowdown)(const Stepper *, size_t group);
} Method;
