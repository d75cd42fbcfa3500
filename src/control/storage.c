#include "control/storage.h"

Storage storage_for(const StorageSettings *settings, double step)
{
    const double rate = TWO_PI * settings->cutoff;
    Storage storage = {.max_power = settings->power,
                       .energy = settings->energy,
                       .one_way = sqrt(settings->efficiency),
                       .step = step,
                       .mean_gain = -expm1(-rate * step),
                       .restoring_rate = -expm1(-rate * step / 4) / step};
    if (settings->response > 0) {
        storage.decay = exp(-step / settings->response);
        storage.mean_decay = -expm1(-step / settings->response) * settings->response / step;
    }
    return storage;
}

StorageFlow storage_step(const Storage *storage, StorageState *state, double load)
{
    const double most = storage->max_power, stored = state->charge * storage->energy;
    const double fast = (load - state->mean) * (1 - storage->mean_gain / 2);
    const double asked = fast + (stored - storage->energy / 2) * storage->restoring_rate;
    const double wanted = clamp(asked, -most, most);
    /* A continuation may have lowered the power since the last step. */
    const double distance = clamp(state->power, -most, most) - wanted;
    const double unlimited = wanted + distance * storage->mean_decay;
    const double power =
        clamp(unlimited, (stored - storage->energy) / (storage->one_way * storage->step),
              stored * storage->one_way / storage->step);
    const double drawn = power > 0 ? power / storage->one_way : power * storage->one_way;

    state->power = power == unlimited ? wanted + distance * storage->decay : 0;
    state->charge = clamp(state->charge - drawn * storage->step / storage->energy, 0, 1);
    state->mean += storage->mean_gain * (load + (drawn - power) - (asked - wanted) - state->mean);
    return (StorageFlow){.power = power, .loss = drawn - power};
}
