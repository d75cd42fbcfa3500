/* From the rows of one log to its devices: it tells apart those that take turns, drops missing
   readings, puts the rest in order, and measures their interval and gaps. */
#pragma once

#include "telemetry/devices.h"
#include "telemetry/roles.h"

/* Moves the series out of `raw`, to the end of `devices`. */
bool clean_log(Devices *raw, const LogOverrides *overrides, Devices *devices, LogSummary *summary,
               Warnings *warnings, Error *error);
