/* From the rows of one log to its devices: it tells apart those that take turns, drops missing
   readings, puts the rest in order, and measures their interval and gaps. */
#pragma once

#include "telemetry/log.h"

/* Moves the series out of the log's raw devices, to the end of `devices`. */
bool clean_log(Log *log, LoggedDevices *devices, Error *error);
