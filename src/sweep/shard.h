/* Deals a study's tasks out to shards. Within its shard a task has a local number, from 0. */
#pragma once

#include "sweep/task.h"

enum { MAX_SHARDS = 1000000 };

typedef struct {
    size_t index, count; /* a count of 0 means the whole sweep, in the sweep's own shape */
} Shard;

typedef struct {
    Shard shard;
    size_t task_count; /* in this shard */
    size_t task_points;
    size_t cycles[MAX_SWEEP_AXES], cycle_count; /* see shard_task */
} ShardMap;

ShardMap shard_map(const Study *study, Shard shard);

/* The task that has this local number. */
size_t shard_task(const ShardMap *map, size_t local);

static inline size_t shard_local(const ShardMap *map, size_t task)
{
    return task / max_size(map->shard.count, 1);
}

static inline bool shard_holds(const ShardMap *map, size_t task)
{
    return shard_task(map, shard_local(map, task)) == task;
}

/* The row of the shard's file for the point that a task solves after that many others. */
static inline size_t shard_row(const ShardMap *map, size_t task, size_t points_solved)
{
    return shard_local(map, task) * map->task_points +
           solving_order(map->task_points, points_solved);
}

/* The study's layout, with one `point` axis in place of the sweep's if this is a shard. It refers
   to the map. */
void shard_layout(const ShardMap *map, const Study *study, Layout *layout);
