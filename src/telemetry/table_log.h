/* Reads a log that is a table, long or wide, as its tool wrote it. */
#pragma once

#include "telemetry/log.h"

/* An error starts with the log's path. */
bool table_log_read(Log *log, Error *error);
