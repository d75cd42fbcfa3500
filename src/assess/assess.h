/* A verdict on one scenario, how near it is to another, and what to change. */
#pragma once

#include "assess/remedies.h"
#include "assess/safety_margins.h"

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
