/* What stands behind a capsync_result. */
#pragma once

#include "store/result.h"
#include "sweep/task.h"

struct capsync_result {
    Result *result;
    Study *study;                          /* that was solved for it; NULL if it was only opened */
    Task *solved;                          /* holds the records of a result in memory */
    double *values[MAX_DIMS + MAX_FIELDS]; /* of each axis and variable, once asked for */
};

/* Makes the handle's result of its study and its solved records. */
bool result_in_memory(struct capsync_result *handle, Error *error);
