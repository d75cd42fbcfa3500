/* How many points were solved on a device, and how many on the CPU for each reason. */
#pragma once

#include "sweep/shard.h"
#include "sweep/task.h"

enum { MAX_CPU_REASONS = 8 };

/* A zeroed one has counted nothing. */
typedef struct {
    size_t on_device, reason_count;
    struct {
        Placement placement;
        size_t points;
    } on_cpu[MAX_CPU_REASONS];
} Placements;

Placement placement_on_cpu(const char *why);

/* True if its reason is new. */
bool placements_add(Placements *placements, const Placement *placement);

/* "12 points on the CPU: ...", for one of the reasons. */
Phrase placements_reason(const Placements *placements, size_t index);

/* Where the points of a shard would go. A gain in Kc is only guessed at. */
Placements placements_expected(const Study *study, const ShardMap *map);
