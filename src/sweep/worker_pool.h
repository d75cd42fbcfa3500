/* The OpenMP threads that solve tasks. The thread that starts a pool stays free to hand out work,
   write results and answer signals, so that no worker ever waits for a disk. */
#pragma once

#include "device/device.h"
#include "sweep/task_list.h"

enum { MAX_QUEUE_DEPTH = 4096 };

typedef struct WorkerPool WorkerPool;

/* How many of that many tasks are solved at once: as many as there are threads and memory for. */
int pool_size(const Study *study, int threads, size_t tasks);

/* A pool of one worker uses its threads within each point. `device` may be NULL. */
WorkerPool *pool_start(const Study *study, Device *device, int threads, size_t tasks, Error *error);

/* Takes over some tasks, or none. */
void pool_assign(WorkerPool *pool, TaskList *tasks);

/* How many of those have not ended. */
size_t pool_backlog(WorkerPool *pool);

/* How many tasks to keep with a pool when others could take them: one for each worker, and enough
   more to last until the next can be fetched. */
size_t pool_queue_depth(WorkerPool *pool);

/* How many to keep with it when no other could. */
size_t pool_full_depth(const WorkerPool *pool);

/* Waits until the backlog is no more than `backlog`, or for `seconds`, and adds the solved points
   to a list. False if a point could not even be recorded as failed. */
bool pool_collect(WorkerPool *pool, size_t backlog, double seconds, TaskList *solved, Error *error);

/* The estimated seconds of work done so far on the points in hand. */
double pool_seconds_in_hand(WorkerPool *pool);

/* Abandons the points in hand, ends the threads, and adds the last solved points to a list. */
void pool_stop(WorkerPool *pool, TaskList *solved);
