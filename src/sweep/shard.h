/* Deals a study's tasks out to shards. */
#pragma once

#include "sweep/task.h"

enum { MAX_SHARDS = 1000000 };

typedef struct {
    size_t index, count; /* a count of 0 means the whole sweep, in the sweep's own shape */
} Shard;

/* A shard's share of one study. Its tasks fill slots 0, 1, ... in order. */
typedef struct {
    Shard shard;
    size_t tasks, task_points;
    size_t cycles[MAX_SWEEP_AXES], cycle_count; /* see share_task */
} Share;

Share share_of(const Study *study, Shard shard);

size_t share_slots(const Share *share);
size_t share_task(const Share *share, size_t slot);
size_t share_slot(const Share *share, size_t task);

static inline bool share_holds(const Share *share, size_t task)
{
    return share_task(share, share_slot(share, task)) == task;
}

/* The study's layout, with one `point` axis in place of the sweep's if this is a shard. It refers
   to the share. */
void share_layout(const Share *share, const Study *study, Layout *layout);
