/* Whether one run's power oscillates, and if so whether that is the jobs' being in step. */
#pragma once

#include "assess/variant.h"
#include "control/tree.h"

typedef struct {
    bool is_present;
    const char *domain; /* NULL if the whole fleet oscillates */
    int harmonic;       /* 0 if there is no order */
    double order;       /* of that harmonic */
    double frequency;
} Oscillation;

/* The amplification above which those jobs count as oscillating. */
double amplification_threshold(const Fleet *fleet, JobRange jobs);

/* Looks at the whole fleet, and then for the domain that oscillates most. `baseline` is the run
   with no throttle; without it the order and frequency are not found. With `beyond_baseline`, an
   oscillation that the baseline has too does not count. */
Oscillation find_oscillation(const ControlTree *tree, const Variant *variant,
                             const Variant *baseline, bool beyond_baseline);
