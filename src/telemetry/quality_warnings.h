/* Warns of what could make the figures from logs mislead. */
#pragma once

#include "telemetry/total_power.h"

void add_quality_warnings(Warnings *warnings, const LoggedDevices *devices, const LoggedJobs *jobs,
                          const TotalPower *power);
