/* The pauses of a job that come regularly, as checkpoints do. */
#pragma once

#include "telemetry/stages.h"

typedef struct {
    size_t seen;             /* pauses of any kind */
    size_t count;            /* of those, the regular ones; with none, the rest is not set */
    double iterations, time; /* from one to the next; one of the two is NaN */
    double length, power;
    double first, last; /* the times at which those two begin */
} FittedPauses;

/* A job pauses between two iterations, so the stage that follows the pauses becomes the first.
   False if memory is short. */
bool pauses_fit(const Series *series, const Cycle *cycle, FittedStages *stages,
                FittedPauses *pauses);
