#include "sweep/shard.h"

Share share_of(const Study *study, Shard shard)
{
    return (Share){shard, study_tasks(study), study_task_points(study)};
}

size_t share_task(const Share *share, size_t slot)
{
    const size_t shards = share->shard.count;
    if (shards == 0)
        return slot;
    return slot * shards + (share->shard.index + slot) % shards;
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
        caption_of("point", "1", "index of the point in the whole sweep", CELL_INTEGER),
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
