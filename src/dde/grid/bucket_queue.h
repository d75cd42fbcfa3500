/* A queue of a block's jobs for short windows, in which few have an event. Now and then the jobs
   that fall due soon for one kind of event are sorted into buckets, and each window takes the next
   ones.

   A queue is used for no longer than the shortest stage that ends in its event. So no job can fall
   due in it that was not there when it was filled, and nothing is ever inserted. */
#pragma once

#include "dde/grid/due_scan.h"

enum { BUCKETS = 1024 };

typedef struct {
    Ticks from, until; /* the range of `due` that it holds */
    Ticks base;        /* of the first bucket */
    unsigned shift;    /* a bucket is 2^shift ticks wide */
    size_t taken;
    BlockIndex ends[BUCKETS + 1]; /* of each bucket, in `jobs` */
    BlockIndex *jobs;             /* with capacity for the whole block */
} BucketQueue;

void bucket_queue_fill(BucketQueue *queue, const Ticks *due, size_t count, Ticks from, Ticks until);

/* Whether it holds all jobs that are due before `limit`, given the shortest stage so far. */
static inline bool bucket_queue_reaches(const BucketQueue *queue, Ticks limit, Ticks shortest)
{
    return limit <= queue->until && limit - queue->from <= shortest;
}

/* The jobs that are due before a limit that it reaches, and were not taken before. */
static inline DueJobs bucket_queue_take(BucketQueue *queue, const Ticks *due, Ticks limit)
{
    assert(limit >= queue->from && limit <= queue->until);
    BlockIndex *jobs = queue->jobs;
    const size_t first = queue->taken;
    const Ticks offset = limit - queue->base;
    const size_t bucket = offset >> queue->shift;
    /* Earlier buckets are wholly due. In the limit's own, those that are due go to the front. */
    size_t taken = max_size(first, bucket ? queue->ends[bucket - 1] : 0);
    const size_t end = offset % ((Ticks)1 << queue->shift) ? queue->ends[bucket] : 0;
    for (size_t i = taken; i < end; i++) {
        const BlockIndex job = jobs[i];
        jobs[i] = jobs[taken];
        jobs[taken] = job;
        taken += due[job] < limit;
    }
    queue->taken = taken;
    return (DueJobs){.at = jobs + first, .count = taken - first};
}
