/* A verdict on one scenario, how near it is to another, and what to change. */
#pragma once

#include "assess/blame.h"
#include "assess/remedies.h"
#include "assess/safety_margins.h"
#include "assess/storage_size.h"
#include "assess/vary.h"

/* Start from a zeroed one, with any keys to vary. Free it even on failure. */
typedef struct {
    VariedKeys varied; /* if there are any, the rest is of their worst case */
    Classification classification;
    Blame blame[BLAME_KINDS];
    SafetyMargins margins;
    Remedies remedies;
    StorageSize storage;
    Warnings warnings;
} Assessment;

/* The verdict comes first, as it is quick. It sets any varied keys to their worst case. */
bool assess_verdict(Assessment *assessment, Scenario *scenario, int threads, Error *error);

/* The margins and remedies. They would hold for one case only, so varied keys get none. */
bool assess_margins_and_remedies(Assessment *assessment, const Scenario *scenario, int threads,
                                 Error *error);
void assessment_free(Assessment *assessment);
