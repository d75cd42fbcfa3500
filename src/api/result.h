/* What stands behind a capsync_result. */
#pragma once

#include "store/result.h"
#include "study/study.h"

struct capsync_result {
    Result *result;
    Study *study; /* these two stand behind a result in memory */
    double *record;
    double *values[MAX_DIMS + MAX_FIELDS]; /* of each axis and variable, once asked for */
};
