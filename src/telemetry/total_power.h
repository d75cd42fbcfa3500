/* The fleet's total power: its series, spectrum and grid-limit measures. */
#pragma once

#include "scenario/scenario.h"
#include "signal/limits.h"
#include "telemetry/jobs.h"

/* What cannot be known is NaN, and its array NULL. */
typedef struct {
    LimitSettings limits; /* these keys and `record` are resolved for the logs */
    RecordSettings record;
    UniformAxis times, frequencies;
    double *series, *density; /* for the caller to free */
    double mean, std, peak;
    LimitMeasures measures;
} TotalPower;

bool measure_total_power(TotalPower *total, const Devices *devices, const LoggedJobs *jobs,
                         const Scenario *scenario, Error *error);
