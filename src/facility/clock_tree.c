#include "facility/clock_tree.h"

#include "base/random.h"

/* Only the size of each total is published. The split is ours. */
static const ClockSettings presets[] = {
    [PRESET_PERFECT] = {.hops = 1, .averaging = 1},
    [PRESET_NTP_WAN] = {.hops = 8,
                        .timestamp_noise = 1e-3,
                        .averaging = 8,
                        .asymmetry = 1.5e-3,
                        .drift = 1e-6,
                        .sync_interval = 64,
                        .chip_noise = 10e-9},
    [PRESET_NTP_LAN] = {.hops = 3,
                        .timestamp_noise = 150e-6,
                        .averaging = 1,
                        .asymmetry = 50e-6,
                        .drift = 1e-6,
                        .sync_interval = 64,
                        .chip_noise = 10e-9},
    [PRESET_PTP] = {.hops = 3,
                    .timestamp_noise = 100e-9,
                    .averaging = 1,
                    .asymmetry = 100e-9,
                    .drift = 50e-9,
                    .sync_interval = 1,
                    .chip_noise = 10e-9},
    [PRESET_PTP_BOUNDARY] = {.hops = 3,
                             .timestamp_noise = 20e-9,
                             .averaging = 16,
                             .asymmetry = 20e-9,
                             .drift = 50e-9,
                             .sync_interval = 0.125,
                             .chip_noise = 5e-9},
};

static double or_else(double given, double preset)
{
    return isinf(given) ? preset : given;
}

ClockSettings clock_resolved(const ClockSettings *given)
{
    const ClockSettings *preset = &presets[given->preset];
    ClockSettings clock = *given;
    clock.hops = given->hops == NO_INTEGER ? preset->hops : given->hops;
    clock.timestamp_noise = or_else(given->timestamp_noise, preset->timestamp_noise);
    clock.averaging = or_else(given->averaging, preset->averaging);
    clock.asymmetry = or_else(given->asymmetry, preset->asymmetry);
    clock.drift = or_else(given->drift, preset->drift);
    clock.sync_interval = or_else(given->sync_interval, preset->sync_interval);
    clock.chip_noise = or_else(given->chip_noise, preset->chip_noise);
    return clock;
}

void clock_errors(const ClockSettings *clock, uint64_t seed, uint64_t draw, double *errors,
                  size_t nodes)
{
    const double noise = square(clock->timestamp_noise) * (double)clock->hops / clock->averaging +
                         square(clock->chip_noise);
    /* Given the time since its last sync, all that is a node's own is one normal draw. */
    for (size_t node = 0; node < nodes; node++) {
        const double drifted =
            clock->drift * clock->sync_interval * random_uniform(seed, STREAM_SYNC_AGE, node, draw);
        errors[node] =
            sqrt(noise + square(drifted)) * random_normal(seed, STREAM_CLOCK_NOISE, node, draw);
    }
    /* The last link is the node's own, and each above it serves `fanout` times as many. */
    size_t below = 1;
    for (uint64_t hop = 0; hop < (uint64_t)clock->hops && clock->asymmetry > 0; hop++) {
        for (size_t first = 0; first < nodes; first += below) {
            const double bias = clock->asymmetry / 2 *
                                random_normal(seed, STREAM_ASYMMETRY, first, draw << 8 | hop);
            for (size_t node = first; node < min_size(first + below, nodes); node++)
                errors[node] += bias;
        }
        below = min_size(below * (size_t)clock->fanout, nodes);
    }
}
