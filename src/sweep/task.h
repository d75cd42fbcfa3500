/* A task is one point, or one whole continuation. It is solved a point at a time, and a Task holds
   how far it has got, as one block of plain data that can be copied, sent or saved. */
#pragma once

#include "study/study.h"

/* Where a point was solved, in a run that has a device. */
typedef struct {
    bool is_on_device, device_failed;
    char why_on_cpu[126];
} Placement;

typedef struct Task {
    struct Task *next; /* in a list */
    size_t bytes;      /* of the whole block */
    size_t number;
    size_t points, points_solved;
    double longest_memory; /* of a continuation, once it has begun */
    size_t state_bytes[MODEL_COUNT];

    /* The rest is about the latest point, and is absent or 0 before the first. */
    double seconds;    /* that the models took */
    char failure[256]; /* why it failed, unless an earlier point had */
    Placement placement;
    double record[]; /* and after it, each model's state */
} Task;

/* A task after that many points, with its record and states unset. NULL if memory is short. */
Task *task_new(const Study *study, size_t number, size_t points_solved, size_t state_bytes);
Task *task_copy(const Task *task);

static inline bool task_has_ended(const Task *task)
{
    return task->points_solved == task->points;
}

/* A continuation goes out through the first half of its points, then back through the second half
   from its far end. This turns a point's place in that order into its place in the task, and back.
 */
static inline size_t solving_order(size_t points, size_t place)
{
    return place < points / 2 ? place : points + points / 2 - 1 - place;
}

/* The number of the point that a task solves after that many others. */
size_t task_point(const Study *study, size_t number, size_t points_solved);

/* The estimated time for a point on one core. */
double point_seconds(const Study *study, size_t point);

/* Sets up the task's next point for the kernel, as study_kernel_run does. */
struct KernelRun *task_kernel_run(const Study *study, const Task *task, const Context *context,
                                  Phrase *why);

/* The task as it is after its next point, which may have failed. NULL if the context stopped it, or
   if there is no memory even for the record. */
Task *task_advance(const Study *study, const Task *task, const Context *context, Error *error);
