#include "sweep/shard.h"

static size_t common_divisor(size_t a, size_t b)
{
    while (b > 0) {
        const size_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

ShardMap shard_map(const Study *study, Shard shard)
{
    ShardMap map = {.shard = shard, .task_points = study_task_points(study)};
    size_t block = 1, last = 0;
    for (size_t i = scenario_plain_axes(study->scenario); shard.count > 0 && i-- > 1;) {
        block *= axis_extent(&study->scenario->axes[i]);
        const size_t common = common_divisor(block, shard.count), cycle = block / common;
        if (common > 1 && cycle != last)
            map.cycles[map.cycle_count++] = cycle;
        last = cycle;
    }
    const size_t full_rounds = shard_local(&map, study_tasks(study));
    map.task_count = full_rounds + (shard_task(&map, full_rounds) < study_tasks(study));
    return map;
}

/* Tasks are dealt in rounds of one to each shard. Dealing always from the same shard would give it
   the same places on an axis again and again, whenever the axis and the shards share a factor, and
   cost varies along axes. So each time the deal would repeat on the trailing axes, it shifts by
   one. */
size_t shard_task(const ShardMap *map, size_t local)
{
    const size_t shards = map->shard.count;
    if (shards == 0)
        return local;
    size_t shift = 0;
    for (size_t i = 0; i < map->cycle_count; i++)
        shift += local / map->cycles[i];
    return local * shards + (map->shard.index + shift) % shards;
}

static double global_point(const Dim *dim, size_t row)
{
    const ShardMap *map = dim->source;
    const size_t first = shard_task(map, row / map->task_points) * map->task_points;
    return (double)(first + row % map->task_points);
}

void shard_layout(const ShardMap *map, const Study *study, Layout *layout)
{
    const Layout *whole = &study->layout;
    *layout = *whole;
    if (map->shard.count == 0)
        return;
    layout->dims[0] = (Dim){
        .metadata =
            metadata_of("point", "1", "index of the point in the whole sweep", CELL_INTEGER),
        .length = map->task_count * map->task_points,
        .value = global_point,
        .source = map,
    };
    layout->dim_count = layout->row_rank = 1;
    for (size_t i = whole->row_rank; i < whole->dim_count; i++)
        layout->dims[layout->dim_count++] = whole->dims[i];
    for (Field *field = layout->fields; field < layout->fields + layout->field_count; field++)
        for (size_t i = 0; i < field->own_rank; i++)
            field->own_dims[i] = field->own_dims[i] - whole->row_rank + 1;
}
