/* A short run of the delay equation from jobs that are aligned in one or more clusters. It tells
   whether a periodic state is one that a fleet keeps, and shows states that the branches have
   missed. */
#pragma once

#include "model/model.h"

typedef struct {
    double order;     /* the strongest, late in the run; NaN if the dde model cannot do the run */
    double frequency; /* of the locked jobs, in hertz */
} AlignedRun;

/* Of the point's keys it reads only those of the fleet and the throttle's loop. */
bool run_aligned(const Point *point, double gain, long clusters, const Context *context,
                 AlignedRun *run, Error *error);
