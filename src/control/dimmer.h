/* The dimmer law, after Meta's Dimmer (Ardestani et al., arXiv:2605.24461).

   It slows the lowest priority that can still slow, and speeds up the highest that is slowed, so
   its state is one number: how many notches it has turned down, through each priority in turn. */
#pragma once

#include "scenario/settings.h"

#include <math.h>

typedef struct {
    double trigger, release; /* as loads */
    double step, most;
    double notches_each; /* that take one priority to `most` */
    uint64_t priorities; /* a bit for each that the domain's jobs have */
    double outage_from, outage_until, fallback;
} Dimmer;

static inline double dimmer_most_notches(const Dimmer *dimmer)
{
    return dimmer->notches_each * __builtin_popcountll(dimmer->priorities);
}

/* The state after a poll that reads this load. */
static inline double dimmer_poll(const Dimmer *dimmer, double notches, double load)
{
    return clamp(notches + (load > dimmer->trigger) - (load < dimmer->release), 0,
                 dimmer_most_notches(dimmer));
}

static inline double dimmer_slowdown(const Dimmer *dimmer, double notches, unsigned priority)
{
    const int lower = __builtin_popcountll(dimmer->priorities & ((UINT64_C(1) << priority) - 1));
    return clamp((notches - lower * dimmer->notches_each) * dimmer->step, 0, dimmer->most);
}

/* The share of a span of time for which the controller is lost. */
static inline double dimmer_lost(const Dimmer *dimmer, double from, double until)
{
    return greater(lesser(until, dimmer->outage_until) - greater(from, dimmer->outage_from), 0) /
           (until - from);
}
