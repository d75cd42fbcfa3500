/* Searches for the least change of each kind that leaves a fleet scattered and within limits. */
#pragma once

#include "assess/verdict.h"

typedef struct {
    const char *name;
    bool tried, found;
    bool scatters; /* at some setting, whether or not the limits were then met */
    Changes changes;
    RunMetrics metrics; /* from the random start */
    /* Shares, against the scenario as it stands from its random start. The energy is for each
       iteration, without the background. */
    double throughput_cost, energy_cost;
} Remedy;

enum { REMEDIES = 6 };

/* Fills in a zeroed remedy of that kind. The searches may run side by side. */
bool find_remedy(Remedy *remedy, size_t kind, const Classification *now, const Scenario *scenario,
                 Error *error);
