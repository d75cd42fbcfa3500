/* Runs independent pieces of an assessment side by side. */
#pragma once

#include "model/model.h"

typedef bool AssessTask(void *context, size_t index, Error *error);

/* On failure the error is that of the first index that failed, whatever the threads. */
bool run_tasks(AssessTask *task, void *context, size_t count, int threads, Error *error);

/* From now on, the runs of this thread and of its tasks ask that callback, each on its own thread.
 */
void set_task_cancel(CancelCallback callback);

/* For a run on this thread alone. */
Context task_context(void);
