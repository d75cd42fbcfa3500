/* Which of a shard's tasks are done, how far its unfinished continuations have got, and which tasks
   have been handed out. */
#pragma once

#include "store/result.h"
#include "sweep/shard.h"
#include "sweep/task_list.h"

typedef struct {
    const Study *study;
    ShardMap map;
    size_t done_count;
    uint8_t *done;        /* a bit for each local number */
    size_t next;          /* the first local number that has not been handed out */
    TaskList checkpoints; /* each unfinished continuation, after its latest stored point */
} TaskStatus;

/* With nothing done. Free it even on failure. */
bool task_status_init(TaskStatus *status, const Study *study, Shard shard, Error *error);
void task_status_free(TaskStatus *status);

/* Finds what a result file has done, and takes over those checkpoints whose points it holds. */
bool task_status_read(TaskStatus *status, const Result *result, TaskList checkpoints, Error *error);

bool task_is_done(const TaskStatus *status, size_t number);
size_t points_done(const TaskStatus *status);

/* The estimated time on one core for all that is left. */
double seconds_left(const TaskStatus *status);

/* Adds up to `most` tasks that are not done to a list, each once. Failed ones are tried again. */
bool hand_out_tasks(TaskStatus *status, size_t most, TaskList *list, Error *error);

/* Notes a solved point, and later takes it over, once it is stored. */
void note_solved(TaskStatus *status, const Task *task);
void note_stored(TaskStatus *status, Task *task);
