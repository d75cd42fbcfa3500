#include "fleet/job_waveforms.h"

#include "scenario/keys.h"

/* The copies are the fleet's to change, and each has room for one more stage. */
static bool copy_waveforms(Fleet *fleet, const Waveform *first, const Waveform *others,
                           size_t other_count)
{
    size_t room = first->count + 1;
    for (size_t i = 0; i < other_count; i++)
        room += others[i].count + 1;
    fleet->waveforms = calloc(other_count + 1, sizeof(Waveform));
    Stage *stages = fleet->waveforms ? malloc(room * sizeof *stages) : NULL;
    if (!stages)
        return false;
    fleet->waveform_count = other_count + 1;
    fleet->is_two_level = true;
    for (size_t i = 0; i <= other_count; i++) {
        const Waveform *source = i == 0 ? first : &others[i - 1];
        fleet->waveforms[i] = *source;
        fleet->waveforms[i].stages = memcpy(stages, source->stages, source->count * sizeof *stages);
        fleet->is_two_level &= waveform_is_two_level(source);
        stages += source->count + 1;
    }
    return true;
}

static bool take_listed_duties(Fleet *fleet, const JobTable *table)
{
    double *duties = fleet_new_column(fleet);
    if (!duties)
        return false;
    fleet->waveform.values = table->columns[COLUMN_WAVEFORM];
    for (size_t i = 0; i < fleet->count; i++)
        duties[i] =
            fleet->waveform.values[i] > 0 ? job_waveform(fleet, i)->duty : of_job(fleet->duty, i);
    fleet->duty.values = duties;
    return true;
}

bool assign_waveforms(Fleet *fleet, const Settings *settings, const JobTable *table, Error *error)
{
    Stage stages[MAX_LIST];
    Waveform shared = two_level_waveform;
    fleet->clocks = table ? table->clocks : TWO_LEVEL_CLOCKS;
    if (keys_give_stages(settings)) {
        shared.stages = stages;
        if (!waveform_from_lists(&shared, &settings->waveform, "waveform.", &fleet->clocks, error))
            return false;
    }
    const size_t listed = table ? table->waveform_count : 0;
    if (!copy_waveforms(fleet, &shared, listed ? table->waveforms : NULL, listed))
        return OUT_OF_MEMORY(error);

    const bool pads = settings->scatter.detune > 0 || isfinite(settings->scatter.timetable);
    for (size_t i = 0; pads && i < fleet->waveform_count; i++)
        waveform_end_with_wait(&fleet->waveforms[i]);
    if (keys_give_stages(settings))
        fleet->duty.shared = fleet->waveforms->duty;
    return listed == 0 || take_listed_duties(fleet, table) || OUT_OF_MEMORY(error);
}
