/* Jobs with stages, pauses, starts and stops, and an integrator for them that shares nothing with
   the engine: it has no clocks or queues, and moves every job's phase at every event. */
#pragma once

#include "support.h"

enum { PLAIN_STAGES = 6, PLAIN_JOBS = 40 };

typedef struct {
    size_t count;
    double share[PLAIN_STAGES], level[PLAIN_STAGES], susceptibility[PLAIN_STAGES];
} PlainStages;

typedef struct {
    PlainStages stages;
    double period, phase, jitter, high, low;
    double pause_every, pause_length, pause_power; /* no pauses if the length is 0 */
    bool pause_is_timed;
    double start, stop, idle_power;
} PlainJob;

/* The linear law, with pauses together and no transient. */
typedef struct {
    size_t count;
    PlainJob jobs[PLAIN_JOBS];
    double gain, delay, exponent, floor, duration;
} PlainFleet;

/* From 3 stages to the most, with susceptibilities in quarters. */
PlainStages random_stages(void);

/* The waveform keys, as settings. It lasts until the next call. */
const char *waveform_settings(const PlainStages *stages);

PlainFleet random_plain_fleet(size_t count, bool rests);

/* The settings that say the same, with a fleet file. It lasts until the next call. */
const char *plain_settings(const PlainFleet *fleet);

/* Stores each job's final phase, and returns the mean power. */
double integrate_plainly(const PlainFleet *fleet, double *phases);
