/* The verdict on a scenario: the worst of three seeds. It is marginal if another of those seeds,
   or a small nudge to the gain, the delay or the cap, gives a different one. */
#pragma once

#include "assess/trial.h"

enum { SEEDS = 3, NUDGES = 6 };

typedef struct {
    Trial trial;          /* of the worst seed; the first of them if they are alike */
    RunMetrics by_chance; /* the greatest figures of the runs with no throttle */
    int64_t seeds[SEEDS];
    LimitMeasures measures[SEEDS][RUNS];
    bool is_marginal;
    Verdict other_verdict; /* if it is marginal: the worst that differs, and what gave it */
    Changes other_changes;
} Classification;

/* Free the classification even on failure. */
bool classify(Classification *classification, const Scenario *scenario, int threads, Error *error);
void classification_free(Classification *classification);

/* The seeds of an assessment; the first is the user's own. */
void set_seed(Changes *changes, int64_t own_seed, size_t index);

/* Empty if the scenario has no such key. */
Changes nudge(const Trial *now, const Scenario *scenario, size_t index);

/* What a search needs to know of a trial. */
typedef struct {
    Verdict verdict;
    bool limits_met;
    double excess;
    RunMetrics metrics;  /* of the run that decided the verdict */
    LimitMeasures worst; /* of both starts */
} TrialOutcome;

TrialOutcome outcome_of(const Trial *trial);
bool find_outcome(TrialOutcome *outcome, const Scenario *scenario, const Changes *changes,
                  Extent extent, Error *error);
