/* One log on its way from text to devices. A reader fills in the raw devices and the summary. */
#pragma once

#include "telemetry/added_times.h"
#include "telemetry/devices.h"
#include "telemetry/roles.h"

typedef struct {
    const char *text;
    const LogOverrides *overrides;
    AddedTimes added;
    /* Their samples are in the order of the rows, with NaN for a missing reading and 0 for a
       missing time. */
    LoggedDevices raw;
    LogSummary *summary; /* it comes with its path and prefix */
    Warnings *warnings;
} Log;
