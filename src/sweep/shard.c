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

Share share_of(const Study *study, Shard shard)
{
    Share share = {shard, study_tasks(study), study_task_points(study)};
    size_t block = 1, last = 0;
    for (size_t i = scenario_plain_axes(study->scenario); shard.count > 0 && i-- > 1;) {
        block *= study->scenario->axes[i].count;
        const size_t common = common_divisor(block, shard.count), cycle = block / common;
        if (common > 1 && cycle != last)
            share.cycles[share.cycle_count++] = cycle;
        last = cycle;
    }
    return share;
}

/* Tasks are dealt in rounds of one to each shard. Dealing always from the same shard would give it
   the same places on an axis again and again, whenever the axis and the shards share a factor, and
   cost varies along axes. So each time the deal would repeat on the trailing axes, it shifts by
   one. */
size_t share_task(const Share *share, size_t slot)
{
    const size_t shards = share->shard.count;
    if (shards == 0)
        return slot;
    size_t shift = 0;
    for (size_t i = 0; i < share->cycle_count; i++)
        shift += slot / share->cycles[i];
    return slot * shards + (share->shard.index + shift) % shards;
}

size_t share_slot(const Share *share, size_t task)
{
    return task / max_size(share->shard.count, 1);
}

size_t share_slots(const Share *share)
{
    const size_t full_rounds = share_slot(share, share->tasks);
    return full_rounds + (share_task(share, full_rounds) < share->tasks);
}

static double global_point(const Dim *dim, size_t row)
{
    const Share *share = dim->source;
    const size_t first = share_task(share, row / share->task_points) * share->task_points;
    return (double)(first + row % share->task_points);
}

void share_layout(const Share *share, const Study *study, Layout *layout)
{
    const Layout *whole = &study->layout;
    *layout = *whole;
    if (share->shard.count == 0)
        return;
    layout->dims[0] = (Dim){
        metadata_of("point", "1", "index of the point in the whole sweep", CELL_INTEGER),
        share_slots(share) * share->task_points,
        global_point,
        .source = share,
    };
    layout->dim_count = layout->row_rank = 1;
    for (size_t i = whole->row_rank; i < whole->dim_count; i++)
        layout->dims[layout->dim_count++] = whole->dims[i];
    for (Field *field = layout->fields; field < layout->fields + layout->field_count; field++)
        for (size_t i = 0; i < field->own_rank; i++)
            field->own_dims[i] = field->own_dims[i] - whole->row_rank + 1;
}
