#include "dde/carry.h"

#include "fleet/phase.h"

#include <stdlib.h>

void state_free(State *state)
{
    free(state->phases);
    past_free(&state->past);
    *state = (State){0};
}

static void release(void *state)
{
    state_free(state);
    free(state);
}

static void take_over(Simulation *sim, State *state)
{
    sim->state = *state;
    *state = (State){0};
    for (size_t i = 0; i < sim->state.past.count; i++) {
        double *load = &sim->state.past.stretches[i].load;
        *load = (*load - sim->fleet.base_power) / sim->fleet.swing;
    }
    sim->problem.elapsed = sim->state.elapsed;
    sim->fleet.slot_shift = -sim->state.elapsed;
}

bool inherit_state(Simulation *sim, const Roster *roster, OperatingPoint steady, Carry *carry)
{
    State *state = &sim->state;
    if (carry && carry->state) {
        take_over(sim, carry->state);
    } else {
        state->phases =
            starting_phases(&sim->fleet, &sim->settings->start, roster, 1 - steady.slowdown);
        if (!state->phases || !past_append(&state->past, (Stretch){0, steady.load}))
            return false;
    }
    sim->fleet.phases = state->phases;
    if (!carry)
        return true;

    /* A run that is shorter than the delay passes on some of its own past too. */
    sim->meter.legacy = &sim->legacy.past;
    sim->meter.legacy_span = carry->longest_memory;
    for (size_t i = 0; i < state->past.count; i++) {
        Stretch stretch = state->past.stretches[i];
        stretch.until -= sim->settings->run.duration;
        if (stretch.until >= -carry->longest_memory && !past_append(&sim->legacy.past, stretch))
            return false;
    }
    return true;
}

bool bequeath_state(Simulation *sim, Carry *carry)
{
    State *legacy = &sim->legacy;
    if (!carry->state)
        carry->state = calloc(1, sizeof(State));
    carry->release = release;
    if (!carry->state || sim->meter.out_of_memory)
        return false;
    for (size_t i = 0; i < sim->fleet.count; i++)
        legacy->phases[i] += floor(sim->fleet.phases[i]);
    for (size_t i = 0; i < legacy->past.count; i++) {
        double *load = &legacy->past.stretches[i].load;
        *load = sim->fleet.base_power + sim->fleet.swing * *load;
    }
    legacy->elapsed = sim->state.elapsed + sim->settings->run.duration;
    *(State *)carry->state = *legacy;
    *legacy = (State){0};
    return true;
}
