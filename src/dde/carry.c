#include "dde/carry.h"

#include "fleet/phase.h"

#include <stdlib.h>

/* What is handed from one point of a continuation to the next. */
typedef struct {
    double *phases; /* x, unwrapped */
    double elapsed;
    size_t count;
    struct Memory {
        Past past; /* in watts, as the swing may change on the way */
        double notches;
    } controllers[];
} State;

static void release(void *carried)
{
    State *state = carried;
    for (size_t i = 0; i < state->count; i++)
        past_free(&state->controllers[i].past);
    free(state->phases);
    free(state);
}

static void take_over(Simulation *sim, State *state)
{
    sim->phases = state->phases;
    state->phases = NULL;
    for (size_t i = 0; i < state->count; i++) {
        Tap *tap = &sim->taps.items[i];
        tap->past = state->controllers[i].past;
        state->controllers[i].past = (Past){0};
        tap->notches = lesser(state->controllers[i].notches,
                              dimmer_most_notches(&sim->tree.controllers[i].dimmer));
        for (size_t k = 0; k < tap->past.count; k++)
            tap->past.stretches[k].load = feed_load(&tap->feed, tap->past.stretches[k].load);
    }
    sim->problem.elapsed = state->elapsed;
    sim->tree.fleet.slot_shift = -state->elapsed;
}

static bool start_afresh(Simulation *sim)
{
    const ControlTree *tree = &sim->tree;
    const StartSettings *start = &sim->settings->start;
    sim->phases = starting_phases(&tree->fleet, start, sim->problem.point->job_table);
    if (!sim->phases)
        return false;
    for (const Group *group = tree->groups; group < tree->groups + tree->group_count; group++)
        unstretch_phases(&tree->fleet, start, group->bench.jobs, 1 - group->steady_slowdown,
                         sim->phases);
    for (Tap *tap = sim->taps.items; tap < sim->taps.items + tree->controller_count; tap++)
        if (!past_append(&tap->past, (Stretch){0, tap->meter.reference}))
            return false;
    return true;
}

static bool keep_legacy(Tap *tap, double span)
{
    tap->meter.legacy = &tap->legacy;
    tap->meter.legacy_span = span;
    /* A run that is shorter than the delay passes on some of its own past too. */
    for (size_t i = 0; i < tap->past.count; i++) {
        Stretch stretch = tap->past.stretches[i];
        stretch.until -= tap->meter.duration;
        if (stretch.until >= -span && !past_append(&tap->legacy, stretch))
            return false;
    }
    return true;
}

bool inherit_state(Simulation *sim, Carry *carry)
{
    if (carry && carry->state)
        take_over(sim, carry->state);
    else if (!start_afresh(sim))
        return false;
    sim->tree.fleet.phases = sim->phases;
    for (size_t i = 0; carry && i < sim->tree.controller_count; i++)
        if (!keep_legacy(&sim->taps.items[i], carry->longest_memory))
            return false;
    return !carry || (sim->final_phases = malloc(sim->tree.fleet.count * sizeof(double)));
}

bool bequeath_state(Simulation *sim, Carry *carry)
{
    const size_t count = sim->tree.controller_count;
    if (!carry->state)
        carry->state = calloc(1, sizeof(State) + count * sizeof(struct Memory));
    carry->release = release;
    State *state = carry->state;
    if (!state)
        return false;
    for (size_t i = 0; i < sim->tree.fleet.count; i++)
        sim->final_phases[i] += floor(sim->phases[i]);
    *state = (State){sim->final_phases, sim->problem.elapsed + sim->settings->run.duration, count};
    sim->final_phases = NULL;
    bool ok = true;
    for (size_t i = 0; i < count; i++) {
        Tap *tap = &sim->taps.items[i];
        for (size_t k = 0; k < tap->legacy.count; k++)
            tap->legacy.stretches[k].load = feed_watts(&tap->feed, tap->legacy.stretches[k].load);
        state->controllers[i] = (struct Memory){tap->legacy, tap->notches};
        tap->legacy = (Past){0};
        ok &= !tap->meter.out_of_memory;
    }
    return ok;
}
