/* Runs independent parts of an assessment side by side. */
#pragma once

#include "model/model.h"

typedef bool AssessPart(void *context, size_t index, Error *error);

/* On failure the error is that of the first index that failed, whatever the threads. */
bool run_in_parallel(AssessPart *part, void *context, size_t count, int threads, Error *error);

/* From now on, every run for an assessment on this thread asks that callback, on whichever thread
 * it is solved.
 */
void set_assess_cancel(CancelCallback callback);

/* For a run on this thread alone. */
Context assess_context(void);
