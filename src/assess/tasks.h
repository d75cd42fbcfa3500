/* Runs independent pieces of an assessment side by side. */
#pragma once

#include "base/error.h"

typedef bool AssessTask(void *context, size_t index, Error *error);

/* On failure the error is that of the first index that failed, whatever the threads. */
bool run_tasks(AssessTask *task, void *context, size_t count, int threads, Error *error);
