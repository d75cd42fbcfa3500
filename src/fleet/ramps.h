/* A hold and ramps, as stages. Dummy work lifts a job's level at the time t to the greatest, over
   its stages j and their repeats, of

       l_j                                          from the start of j until `hold` after its end
       l_j - ramp_down * (the time since then)      afterwards
       l_j - ramp_up * (the time until j starts)    before

   A ramp becomes a staircase of stages. Each has the susceptibility of the stage that it lies in,
   so the job's timing does not change. */
#pragma once

#include "fleet/fleet.h"

/* Each listed job may need a waveform of its own. */
enum { MAX_RAMPED_JOBS = 100000 };

/* Comes after gap filling, and before any padding. Jobs that are not listed share the waveform of
   one at the mean rate. */
bool ramp_jobs(Fleet *fleet, const Settings *settings, bool are_listed, Error *error);
