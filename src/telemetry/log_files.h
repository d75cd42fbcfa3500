/* Reads each log, under a name that tells it from the others. */
#pragma once

#include "telemetry/devices.h"
#include "telemetry/roles.h"

/* "-" is standard input. `logs` has a zeroed item for each path. */
bool read_logs(const char *const *paths, size_t count, const LogOverrides *overrides,
               LogSummary *logs, LoggedDevices *devices, Warnings *warnings, Error *error);
