/* The OpenMP threads that solve tasks. The thread that starts a crew stays free to hand out work,
   write results and answer signals, so that no solver ever waits for a disk. */
#pragma once

#include "sweep/task.h"

enum { CREW_QUEUE = 4096 };

typedef struct WorkerPool WorkerPool;

/* Uses `threads` in all: on as many tasks at once as there are and as memory holds, or else within
   one task. */
WorkerPool *crew_start(const Study *study, int threads, size_t tasks, Error *error);

/* How many tasks are solved at once. */
int pool_size(const Study *study, int threads, size_t tasks);

int crew_solvers(const WorkerPool *pool);

/* Queues tasks. No more than CREW_QUEUE may be uncollected. */
void crew_assign(WorkerPool *pool, const size_t *tasks, size_t count);

/* Waits until no more than `unsolved` tasks are left to solve, or for `seconds`, and takes those
   that are solved. False if a task could not even be recorded as failed. */
bool crew_collect(WorkerPool *pool, size_t unsolved, double seconds, Solved **solved, Error *error);

/* The estimated seconds of work done so far on the tasks in hand. */
double crew_headway(WorkerPool *pool);

/* How many tasks to keep with a crew when others could take them: one for each solver, and enough
   more to last until the next can be fetched. */
size_t crew_appetite(WorkerPool *pool);

/* Abandons what is unsolved, ends the threads, and returns the last solved tasks. */
Solved *crew_dismiss(WorkerPool *pool);
