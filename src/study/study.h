/* A scenario made ready to solve: its input files read, its points counted, its result laid out.
   Once surveyed it is only read, so threads share it. */
#pragma once

#include "model/model.h"
#include "scenario/scenario.h"
#include "store/layout.h"

typedef struct {
    Scenario *scenario;
    JobTable job_table;
    Site site;
    Curve background; /* its times count from its first row */
    Curve speeds;     /* of a GPU, by its power limit */
    Warnings warnings;
    size_t points;

    Settings fixed;     /* what is the same at every point */
    double base_period; /* the T of the run and record keys */
    const Key
        *relative[MAX_KEYS]; /* lists, and keys given in T, % or Kc, which each point resolves */
    size_t relative_count;
    Point first;

    Layout layout;
    size_t gain_field; /* 0 unless the gain is in Kc */
    size_t status_field[MODEL_COUNT];
    size_t field_of[MODEL_COUNT][MAX_MODEL_VARIABLES]; /* 0 if not recorded */

    /* From study_validate. */
    bool *in_use;      /* by scenario_key_index: whether the key affects some result */
    double seconds;    /* for all points, on one core */
    double peak_bytes; /* for the largest */
} Study;

/* Takes over the scenario, even on failure. Its time does not grow with the number of points. */
Study *study_open(Scenario *scenario, Error *error);
void study_free(Study *study);

/* Checks every point, adds up their cost, and finds which keys are in use. Memory is
   checked only if the points are `to_be_solved` here. */
bool study_validate(Study *study, bool to_be_solved, Error *error);

/* A task is the unit of scheduling and sharding: one point, or one whole continuation. */
static inline size_t study_task_points(const Study *study)
{
    const SweepAxis *walked = scenario_continuation(study->scenario);
    return walked ? 2 * walked->count : 1;
}

static inline size_t study_tasks(const Study *study)
{
    return study->points / study_task_points(study);
}

/* The settings of a point. Points are numbered with the last axis fastest. */
bool study_point(const Study *study, size_t index, Point *point, Error *error);

/* Where a point lies on each axis. */
void study_indices(const Study *study, size_t index, size_t *indices);

/* How far the number of a point moves with one step along an axis. */
size_t study_stride(const Study *study, const SweepAxis *axis);

/* "throttle.delay=0.5 T, throttle.gain=2" */
Phrase study_describe(const Study *study, size_t index);

Cost study_cost(const Study *study, const Point *point);

/* Solves a point into a record of the layout, which is marked done or failed. `carries` has one for
   each model, or is NULL outside a continuation. */
bool study_solve(const Study *study, size_t index, ContinuationState *carries,
                 const Context *context, double *record, Error *error);

/* Fills a record with NaN, and gives it that status. */
void blank_record(const Layout *layout, double *record, int status);

/* Frees the text of the input files, once they are stored; it can be most of a run's memory. */
void study_drop_inputs(Study *study);
