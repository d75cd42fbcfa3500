/* Solves one point with each of its models. */
#pragma once

#include "study/study.h"

/* Fills a record of the layout, and marks it done. `states` has one for each model, or is
   NULL outside a continuation. */
bool study_solve(const Study *study, size_t index, ContinuationState *states,
                 const Context *context, double *record, Error *error);

/* Whether the kernel has a part in solving the point. If not, `why` says so. */
bool study_kernel_covers(const Point *point, Phrase *why);

/* Sets up a point for the kernel, from the dde model's state, which may be NULL as above. If that
   cannot be done it returns NULL, and `why` says so; the CPU can then solve the point, or fail. */
struct KernelRun *study_kernel_run(const Study *study, size_t index, const ContinuationState *state,
                                   const Context *context, Phrase *why);
