#include "sweep/placements.h"

#include "study/points.h"
#include "study/solve.h"

Placement placement_on_cpu(const char *why)
{
    Placement placement = {.is_on_device = false};
    snprintf(placement.why_on_cpu, sizeof placement.why_on_cpu, "%.125s", why);
    return placement;
}

bool placements_add(Placements *placements, const Placement *placement)
{
    placements->on_device += placement->is_on_device;
    if (!placement->why_on_cpu[0])
        return false;
    for (size_t i = 0; i < placements->reason_count; i++)
        if (strcmp(placements->on_cpu[i].placement.why_on_cpu, placement->why_on_cpu) == 0) {
            placements->on_cpu[i].points++;
            return false;
        }
    const bool is_full = placements->reason_count == MAX_CPU_REASONS;
    placements->reason_count += !is_full;
    const size_t last = placements->reason_count - 1;
    placements->on_cpu[last].placement = is_full ? placement_on_cpu("other reasons") : *placement;
    placements->on_cpu[last].points++;
    return !is_full;
}

Phrase placements_reason(const Placements *placements, size_t index)
{
    const size_t points = placements->on_cpu[index].points;
    return phrase_format("%zu point%s on the CPU: %s", points, points == 1 ? "" : "s",
                         placements->on_cpu[index].placement.why_on_cpu);
}

Placements placements_expected(const Study *study, const ShardMap *map)
{
    Placements placements = {0};
    for (size_t task = 0; task < map->task_count; task++)
        for (size_t place = 0; place < map->task_points; place++) {
            Point point;
            Phrase why;
            if (!study_point(study, task_point(study, shard_task(map, task), place), &point,
                             &(Error){0}))
                continue;
            const Placement placement = study_kernel_covers(&point, &why)
                                            ? (Placement){.is_on_device = true}
                                            : placement_on_cpu(why.text);
            placements_add(&placements, &placement);
        }
    return placements;
}
