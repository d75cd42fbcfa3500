/* Looks at every point of a study before any is solved. */
#pragma once

#include "study/study.h"

/* Checks every point against this much memory, adds up their cost, and finds which keys are in use.
   Infinite memory means that the points will not be solved here. */
bool study_validate(Study *study, double memory, Error *error);

Cost study_cost(const Study *study, const Point *point);
