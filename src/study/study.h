/* A scenario made ready to solve: its input files read, its points counted, its result laid out.
   Once validated it is only read, so threads share it. */
#pragma once

#include "model/model.h"
#include "scenario/scenario.h"
#include "store/result.h"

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
    /* Lists, and keys given in T, % or Kc, which each point resolves. */
    const Key *relative[MAX_KEYS];
    size_t relative_count;
    Point first;

    Layout layout;
    size_t first_column_field; /* of those that repeat the columns of a table of points */
    size_t gain_field;         /* 0 unless the gain is in Kc */
    size_t status_field[MODEL_COUNT];
    size_t field_of[MODEL_COUNT][MAX_MODEL_VARIABLES]; /* 0 if not recorded */

    const Result *origin; /* see study_stand_for; NULL for a study that can be solved */

    /* From study_validate. */
    bool *in_use;      /* by scenario_key_index: whether the key affects some result */
    double memory;     /* that there is for solving */
    double seconds;    /* for all points, on one core */
    double peak_bytes; /* for the largest */
} Study;

void study_free(Study *study);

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

/* Frees the text of the input files, once they are stored; it can be most of a run's memory. */
void study_drop_inputs(Study *study);
