/* What the two methods of integration have in common.

   Neither steps every job at every step. The jobs of a group share a slowdown h(t), so

       dx_i/dt = (1 - sigma_k h) / T_i    in stage k

   is solved by one clock for each susceptibility, S(t) = integral of (1 - sigma h) dt. A stage that
   begins at t ends when its clock has gained the stage's unthrottled length, so a job costs one
   event a stage. The work clock has sigma = 1, and the wall clock sigma = 0. A pause, or the time
   before a job's start, ends on the wall clock too. */
#pragma once

#include "dde/measure/probe.h"
#include "dde/site_storage.h"
#include "dde/state.h"
#include "fleet/jitter.h"
#include "fleet/scatter.h"
#include "model/model.h"
#include "signal/order.h"

typedef struct {
    const Point *point;
    const ControlTree *tree;
    const RunState *initial;
    JobStatus *statuses;  /* which the stepper keeps up to date; NULL if the state has none */
    const Probes *probes; /* which take the load as it is found */
    SiteStorage *storage; /* NULL with none */
    double duration;
    double step; /* of the grid */
    const Context *context;
} Problem;

/* `number` counts from the iteration that is under way at time 0. */
static inline int64_t problem_iteration_number(const Problem *problem, size_t job, uint64_t number)
{
    return (int64_t)floor(problem->initial->phases[job]) + (int64_t)number;
}

static inline Iteration problem_iteration(const Problem *problem, size_t job, uint64_t number)
{
    return job_iteration(&problem->tree->fleet, job,
                         problem_iteration_number(problem, job, number));
}

static inline double problem_next_start(const Problem *problem, size_t job, double ready)
{
    return next_start(&problem->tree->fleet, job, ready, problem->initial->elapsed);
}

static inline Activity problem_activity(const Problem *problem, size_t job)
{
    return problem->statuses ? (Activity)problem->statuses[job].activity : ITERATING;
}

/* Call this when a job is about to begin an iteration. It is true if it pauses first. */
static inline bool problem_pauses(const Problem *problem, size_t job, uint64_t number, double now)
{
    return problem->statuses &&
           begin_any_pause(&problem->statuses[job], &problem->tree->fleet, job,
                           floor(problem->initial->phases[job]) + (double)number, now);
}

/* When a job that is paused, or has not started, begins its next iteration. */
static inline double problem_resumption(const Problem *problem, size_t job)
{
    return problem_next_start(problem, job, problem->statuses[job].resumes_at);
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
    /* Puts iterating jobs back to these phases; NaN spares a job. False if memory is short. */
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
