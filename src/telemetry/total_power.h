/* The fleet's total power, and its grid-limit measures. */
#pragma once

#include "scenario/scenario.h"
#include "telemetry/jobs.h"
#include "telemetry/series_limits.h"
#include "telemetry/spectrum.h"

/* What cannot be known is NaN. The caller frees `series.samples` and `spectrum.density`. */
typedef struct {
    LimitSettings limits; /* these keys and `record` are resolved for the logs */
    RecordSettings record;
    bool has_times, is_averaged;
    Series series;   /* it has no point where the total is unknown */
    double coverage; /* the share of the readings, by power, at whose times it is known */
    LogSpectrum spectrum;
    double mean, std, peak;
    LimitMeasures measures;
    /* The same with every device that is not logged at its mean, if that adds any times. */
    double filled_peak;
    LimitMeasures filled;
    double limits_met; /* 1 or 0 */
} TotalPower;

bool measure_total_power(TotalPower *total, const LoggedDevices *devices, const LoggedJobs *jobs,
                         const Scenario *scenario, Error *error);

/* Measures `series` by the keys in `limits` and `record`. False if memory is short. */
bool measure_power_series(TotalPower *total);
