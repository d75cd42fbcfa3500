/* Solves one point with each of its models. */
#pragma once

#include "study/study.h"

/* Fills a record of the layout, and marks it done. `states` has one for each model, or is
   NULL outside a continuation. */
bool study_solve(const Study *study, size_t index, ContinuationState *states,
                 const Context *context, double *record, Error *error);
