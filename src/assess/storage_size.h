/* The least storage that keeps the grid's side within the limits, from both starts and for every
   seed: first the least power that ample energy allows, and then the least energy for that power.
   With 80% of either, some run breaks a limit. Storage need not part the jobs behind it. */
#pragma once

#include "assess/verdict.h"

typedef struct {
    bool was_sought, is_found;
    double power, energy; /* in watts and joules */
    double response;      /* in seconds */
    Changes changes;      /* which give that; or the largest tried, if none is found */

    /* The greatest of the runs. */
    LimitMeasures worst;
    double loss, cycles; /* watts, and full cycles a day */
} StorageSize;

/* Fills in a zeroed size, if a limit is broken. The caller frees `changes`, even on failure. */
bool size_storage(StorageSize *size, const Classification *now, const Scenario *scenario,
                  int threads, Error *error);
