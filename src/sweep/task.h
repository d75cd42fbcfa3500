/* A task is the unit of scheduling, sharding and resume: one point, or one whole continuation. */
#pragma once

#include "study/study.h"

/* The estimated time on one core. */
double task_seconds(const Study *study, size_t task);

/* A solved task, in one block of memory, so that it can be sent as it is. */
typedef struct Solved {
    struct Solved *next;
    size_t task;
    double seconds;    /* that the models took */
    char failure[256]; /* why, if it failed */
    double records[];
} Solved;

size_t solved_bytes(const Study *study);

/* With its records unset; NULL if memory is short. */
Solved *solved_new(const Study *study, size_t task);

/* NULL if the context stopped it, or if there is no memory even for its records. */
Solved *task_solve(const Study *study, size_t task, const Context *context, Error *error);

void solved_free_list(Solved *list);
