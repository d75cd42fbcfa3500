/* Whether one run's power swings far more than that of independent jobs, whatever the cause. */
#pragma once

#include "assess/variant.h"
#include "control/tree.h"

typedef struct {
    double excess; /* the amplification's rise over the rise that is allowed; above 1 it swings */
    size_t domain; /* NO_DOMAIN for the whole fleet */
} Oscillation;

/* The amplification above which those jobs' power swings, from any start. */
double amplification_threshold(const Fleet *fleet, JobRange jobs);

/* Looks at the whole fleet, and then for the domain that swings most. After a random start less is
   allowed, if the swing that is added is large in watts too. Like jobs may also start in step by
   chance, so an `unthrottled` run, unless NULL, raises the level to compare with. */
Oscillation find_oscillation(const ControlTree *tree, const Variant *variant,
                             const Variant *unthrottled, bool started_aligned);

/* The frequency at which the throttle adds most to the spectrum. */
double strongest_frequency(const Variant *variant, const Variant *unthrottled);
