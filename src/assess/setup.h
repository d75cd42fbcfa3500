/* Turns the user's scenario into the one that each run of an assessment starts from. */
#pragma once

#include "assess/variant.h"

typedef enum { FULL_RUN, BRIEF_RUN } RunLength;

/* Chooses the run and record keys that the user has not, fixes a gain in Kc at its value, and
   leaves the start to the caller, who frees the result. */
Scenario *assessed_scenario(const Scenario *scenario, RunLength length, Error *error);

typedef struct {
    int64_t seed;
    bool is_aligned;
    bool keeps_series;
} RunChoice;

/* Makes the changes, and solves the one run of an assessment that has that seed and start. Free the
   variant even if this fails. */
bool solve_assessed_run(Variant *variant, const Scenario *scenario, const Changes *changes,
                        RunChoice run, Error *error);

/* The change that makes the runs of few jobs much longer; none if their length is not ours to
   choose. */
Changes longer_runs(const Scenario *scenario, const Settings *present);

/* Warns of the start and kick keys, which an assessment ignores. */
void warn_of_ignored_keys(const Scenario *scenario, Warnings *warnings);
