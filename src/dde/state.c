#include "dde/state.h"

#include "fleet/phase.h"

/* All but the phases. */
static bool allocate(RunState *state, const ControlTree *tree)
{
    if (tree->fleet.schedule.is_used) {
        state->statuses = malloc(tree->fleet.count * sizeof(JobStatus));
        if (!state->statuses)
            return false;
    }
    state->controllers = calloc(tree->controller_count, sizeof(ControllerState));
    state->controller_count = state->controllers ? tree->controller_count : 0;
    return state->controllers != NULL;
}

static bool is_complete(const RunState *state)
{
    for (size_t i = 0; i < state->controller_count; i++)
        if (state->controllers[i].history.out_of_memory)
            return false;
    return true;
}

bool state_start(RunState *state, const ControlTree *tree, const Point *point)
{
    const StartSettings *start = &point->settings.start;
    *state = (RunState){.phases = starting_phases(&tree->fleet, start, point->job_table)};
    if (!state->phases || !allocate(state, tree))
        return false;
    for (const Group *group = tree->groups; group < tree->groups + tree->group_count; group++) {
        const double speed = 1 - group->steady_slowdown;
        unstretch_phases(&tree->fleet, start, group->jobs, speed, state->phases);
        for (size_t i = group->jobs.first; state->statuses && i < group->jobs.end; i++)
            state->statuses[i] = starting_status(&tree->fleet, i, point->settings.pause.together,
                                                 speed, &state->phases[i]);
    }
    for (size_t i = 0; i < tree->controller_count; i++) {
        const Controller *controller = &tree->controllers[i];
        history_append(&state->controllers[i].history, 0, steady_load(tree, &controller->sum));
        state->controllers[i].law.command = controller->steady_command;
    }
    state->storage = storage_at_rest(load_to_watts(&tree->whole, steady_load(tree, &tree->whole)));
    return is_complete(state);
}

bool state_prepare_final(RunState *final, const RunState *initial, const ControlTree *tree,
                         double duration, double span)
{
    *final = (RunState){.elapsed = initial->elapsed + duration,
                        .storage = initial->storage,
                        .phases = malloc(tree->fleet.count * sizeof(double))};
    if (!final->phases || !allocate(final, tree))
        return false;
    for (size_t i = 0; i < tree->controller_count; i++) {
        const History *history = &initial->controllers[i].history;
        for (const HistoryPiece *piece = history->pieces; piece < history->pieces + history->count;
             piece++)
            if (piece->until - duration >= -span)
                history_append(&final->controllers[i].history, piece->until - duration,
                               piece->load);
        final->controllers[i].law = initial->controllers[i].law;
    }
    return is_complete(final);
}

/* Histories are saved in watts, because a continuation may change the swing. */
void state_save(const RunState *state, const ControlTree *tree, Buffer *buffer)
{
    buffer->out_of_memory |= !is_complete(state);
    buffer_append(buffer, &state->elapsed, sizeof state->elapsed);
    buffer_append(buffer, &state->storage, sizeof state->storage);
    for (size_t i = 0; i < tree->controller_count; i++) {
        const History *history = &state->controllers[i].history;
        buffer_append(buffer, &state->controllers[i].law, sizeof(LawState));
        buffer_append(buffer, &(uint64_t){history->count}, sizeof(uint64_t));
        for (size_t k = 0; k < history->count; k++) {
            HistoryPiece piece = history->pieces[k];
            piece.load = load_to_watts(&tree->controllers[i].sum, piece.load);
            buffer_append(buffer, &piece, sizeof piece);
        }
    }
    buffer_append(buffer, state->phases, tree->fleet.count * sizeof(double));
    if (state->statuses)
        buffer_append(buffer, state->statuses, tree->fleet.count * sizeof(JobStatus));
}

bool state_restore(RunState *state, const ControlTree *tree, const char *saved)
{
    *state = (RunState){.phases = malloc(tree->fleet.count * sizeof(double))};
    if (!state->phases || !allocate(state, tree))
        return false;
    state->elapsed = *(const double *)buffer_take(&saved, sizeof(double));
    state->storage = *(const StorageState *)buffer_take(&saved, sizeof(StorageState));
    for (size_t i = 0; i < tree->controller_count; i++) {
        const Controller *controller = &tree->controllers[i];
        ControllerState *own = &state->controllers[i];
        own->law = *(const LawState *)buffer_take(&saved, sizeof(LawState));
        own->law.command = lesser(own->law.command, controller->throttle.max_command);
        const uint64_t count = *(const uint64_t *)buffer_take(&saved, sizeof count);
        const HistoryPiece *pieces = buffer_take(&saved, count * sizeof *pieces);
        for (size_t k = 0; k < count; k++)
            history_append(&own->history, pieces[k].until,
                           watts_to_load(&controller->sum, pieces[k].load));
    }
    const size_t phase_bytes = tree->fleet.count * sizeof(double);
    memcpy(state->phases, buffer_take(&saved, phase_bytes), phase_bytes);
    if (state->statuses)
        memcpy(state->statuses, saved, tree->fleet.count * sizeof(JobStatus));
    return is_complete(state);
}

void state_free(RunState *state)
{
    for (size_t i = 0; i < state->controller_count; i++)
        free(state->controllers[i].history.pieces);
    free(state->controllers);
    free(state->phases);
    free(state->statuses);
}
