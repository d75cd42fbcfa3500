/* Schedules batch requests on GPUs that can be taken back. Time is in whole minutes. */
#pragma once

#include "base/heap.h"

enum { MAX_REQUEST_GPUS = 64 };

typedef struct {
    Heap heap;
    size_t capacity;
} GrowingHeap;

/* Zeroed, it is empty. */
typedef struct {
    struct BatchRequest *requests; /* number 0 stands for none */
    size_t count, capacity, first_unused;
    uint64_t arrivals;
    /* One queue for each size, by arrival, so that a request that fits is found with no search. */
    GrowingHeap queues[MAX_REQUEST_GPUS];
    uint64_t waiting; /* a bit for each queue that is not empty */
    GrowingHeap ends; /* of running requests, and stale ones of those since preempted */
    int64_t busy;     /* GPUs */
} BatchScheduler;

/* False if memory is short. */
bool batch_submit(BatchScheduler *batch, int gpus, int64_t minutes);

/* Ends the requests that are done; preempts the newest while more than `allowed` GPUs are busy;
   then starts, by arrival, all that fit. Call it for every minute. False if memory is short. */
bool batch_schedule(BatchScheduler *batch, int64_t minute, int64_t allowed);

/* The GPU-minutes still to do, from the start of that minute. */
double batch_backlog(const BatchScheduler *batch, int64_t minute);

void batch_free(BatchScheduler *batch);
