#include "cli/gpu.h"

#include "cli/signals.h"
#include "dde/kernel/batch.h"

#include <stdio.h>

Device *open_gpu(const char *name, Error *error)
{
    begin_signal_watch();
    Device *device = kernel_open_device(name, error);
    end_signal_watch();
    if (!device)
        error_prefix(error, "--gpu");
    return device;
}

void print_placements(const Placements *placements, const char *device)
{
    printf("  %zu point%s on %s\n", placements->on_device, placements->on_device == 1 ? "" : "s",
           device);
    for (size_t i = 0; i < placements->reason_count; i++)
        printf("  %s\n", placements_reason(placements, i).text);
}

void print_expected_placements(const Study *study, Shard shard)
{
    const ShardMap map = shard_map(study, shard);
    const Placements placements = placements_expected(study, &map);
    printf("That time is without the GPU. With it:\n");
    print_placements(&placements, "the GPU");
}
