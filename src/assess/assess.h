/* A verdict on one scenario, how near it is to another, and what to change. */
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

typedef struct {
    /* From the onset model; NaN where that does not apply. */
    double critical_gain, critical_frequency, theory_gain, theory_delay;
    bool is_rough, cap_is_idle;
    /* For a scattered fleet: the least factor on the gain, and the least added delay, that was seen
       to end that. INFINITY if none did, up to the last tried. Otherwise NaN. */
    double simulated_gain, simulated_delay;
    double last_gain, last_delay;
} SafetyMargins;

typedef struct {
    Classification classification;
    SafetyMargins margins;
    Remedy remedies[REMEDIES];
    Warnings warnings;
} Assessment;

/* The verdict comes first, as it is quick; then the rest. Free the assessment even on failure. */
bool assess_verdict(Assessment *assessment, Scenario *scenario, int threads, Error *error);
bool assess_options(Assessment *assessment, const Scenario *scenario, int threads, Error *error);
void assessment_free(Assessment *assessment);
