#include "fleet/fleet.h"

double *fleet_new_column(Fleet *fleet)
{
    size_t used = 0;
    while (fleet->owned[used])
        used++;
    assert(used + 1 < MAX_OWNED_COLUMNS);
    fleet->owned[used] = calloc(fleet->count, sizeof(double));
    return fleet->owned[used];
}

void fleet_free(Fleet *fleet)
{
    for (size_t i = 0; i < COUNT_OF(fleet->owned); i++)
        free(fleet->owned[i]);
    free(fleet->listed_index);
    if (fleet->waveforms)
        free(fleet->waveforms->stages);
    free(fleet->waveforms);
    free(fleet->ramp_levels);
    *fleet = (Fleet){0};
}
