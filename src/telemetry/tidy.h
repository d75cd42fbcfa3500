/* From the rows of one log to its devices: it tells apart those that take turns, drops missing
   readings, puts the rest in order, and measures their interval and gaps. */
#pragma once

#include "telemetry/log.h"

typedef struct {
    const char *label;
    const Overrides *overrides;
    bool may_take_turns, unit_assumed;
} Tidying;

/* Moves the series out of `read`, to the end of `devices`. */
bool tidy_log(Devices *read, const Tidying *tidying, Devices *devices, LogFacts *facts,
              Warnings *warnings, Error *error);
