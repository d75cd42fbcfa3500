/* The scenario inside a result file: putting it there, getting it back, and comparing it. */
#pragma once

#include "store/result.h"
#include "study/study.h"

/* Reads a scenario from a YAML file, or from a result file with its stored inputs. */
Scenario *scenario_load(const char *path, Error *error);

Scenario *scenario_of_result(const Result *result, const char *path, Error *error);

/* Points into the study, but for `scenario`, which the caller frees. */
bool provenance_of(Provenance *provenance, const Study *study, Error *error);

/* Makes a study of a result's scenario stand for that result, which must outlive it: files then get
   its revisions, scenario text and variables. Points can be copied into them, but not solved. */
void study_stand_for(Study *study, const Result *result);

/* Whether none of its models is of a later revision. */
bool is_older(const Study *study, const Result *result);

/* Each refuses a result whose numbers this study would not give, and says what differs. */
bool check_same_study(const Study *study, const Result *result, const char *path, Error *error);
bool check_same_revisions(const Study *study, const Result *result, Error *error);
