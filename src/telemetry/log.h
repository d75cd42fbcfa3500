/* Reads a log of power as its tool wrote it, into a series for each device that it names. */
#pragma once

#include "telemetry/devices.h"
#include "telemetry/roles.h"

/* The caller sets the summary's path and prefix, and frees `devices` even on failure. Their samples
   are in the order of the rows, with NaN for a missing reading and 0 for a missing time. */
bool log_read(const char *text, const LogOverrides *overrides, Devices *devices,
              LogSummary *summary, Warnings *warnings, Error *error);
