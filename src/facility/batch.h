/* A queue of batch jobs on GPUs that can be taken back. Time is in whole minutes. */
#pragma once

#include "base/heap.h"

enum { MAX_JOB_GPUS = 64 };

typedef struct {
    Heap heap;
    size_t room;
} GrowingHeap;

/* Zeroed, it is empty. */
typedef struct {
    struct BatchJob *jobs; /* the first stands for none */
    size_t job_count, job_room, free_job;
    uint64_t arrivals;
    /* One queue for each size, by arrival, so that a job that fits is found without a search. */
    GrowingHeap queues[MAX_JOB_GPUS];
    uint64_t waiting; /* a bit for each queue that is not empty */
    GrowingHeap ends; /* of running jobs, and stale ones of those since preempted */
    int64_t busy;     /* GPUs */
    bool out_of_memory;
} Batch;

void batch_submit(Batch *batch, int gpus, int64_t minutes);

/* Ends the jobs that are done; preempts the newest while more than `allowed` GPUs are busy; then
   starts, in order of arrival, every job that fits. Call it for every minute. */
void batch_schedule(Batch *batch, int64_t minute, int64_t allowed);

/* The GPU-minutes still to do, from the start of that minute. */
double batch_backlog(const Batch *batch, int64_t minute);

void batch_free(Batch *batch);
