/* What the dde model reports. */
#pragma once

#include "model/axes.h"

/* In bins of record.power_interval. */
#define MIN_SEGMENT 4
#define MAX_SEGMENT 1e8

enum {
    DDE_R,
    DDE_R_STD,
    DDE_R_DRIFT,
    DDE_R_FLOOR,
    DDE_R_TWISTED,
    DDE_LINE_AMPLITUDE,
    DDE_PSD,
    DDE_POWER_MEAN,
    DDE_POWER_STD,
    DDE_POWER_PEAK,
    DDE_AMPLIFICATION,
    DDE_THROUGHPUT,
    DDE_THROTTLE_MEAN,
    DDE_TIME_OVER_CAP,
    DDE_SWING,
    DDE_RAMP,
    DDE_BAND_RMS,
    DDE_RULE,
    DDE_LIMITS_MET = DDE_RULE + MAX_RULES,
    DDE_LIMIT_SHARE,
    DDE_SWING_LIMIT,
    DDE_CAP,
    DDE_STORAGE_POWER_PEAK,
    DDE_STORAGE_CHARGE_MIN,
    DDE_STORAGE_CHARGE_MAX,
    DDE_STORAGE_CYCLES,
    DDE_STORAGE_LOSS,
    DDE_STORAGE_CHARGE_SERIES,
    DDE_EXTRA_ENERGY,
    DDE_PRIORITY_THROUGHPUT,
    DDE_DOMAIN_R,
    DDE_DOMAIN_POWER_MEAN,
    DDE_DOMAIN_POWER_PEAK,
    DDE_DOMAIN_HEADROOM,
    DDE_DOMAIN_AMPLIFICATION,
    DDE_DOMAIN_THROTTLE_MEAN,
    DDE_DOMAIN_TIME_OVER_CAP,
    DDE_DOMAIN_POWER_SERIES,
    DDE_R_SERIES,
    DDE_POWER_SERIES,
    DDE_THROTTLE_SERIES,
    DDE_PHASE,
    DDE_JOB_RATE,
    DDE_JOB_POWER,
    DDE_JOB_NATURAL_RATE,
    DDE_PHASE_SERIES,
    DDE_FREQUENCY,
    DDE_LOCKED_SHARE,
    DDE_LOCKED_FREQUENCY,
    DDE_LOCK_TIME,
    DDE_VARIABLES
};

enum {
    DDE_UNSETTLED = 1 << 0,
    DDE_SATURATED = 1 << 1,
    DDE_NEVER_THROTTLED = 1 << 2,
    DDE_LINES_UNRESOLVED = 1 << 3,
    DDE_TOO_SHORT = 1 << 4,
    DDE_LONG_DELAY = 1 << 5,
    DDE_CAP_UNMET = 1 << 6,
    DDE_CLIPPED = 1 << 7,
};

extern const Variable dde_variables[DDE_VARIABLES];
extern const char *const dde_cautions[];

/* Whether the rate of each job is needed. */
bool job_rates_wanted(const Settings *settings);

/* Intervals of record.power_interval in the run, and in one segment of the spectrum. */
double power_bins(const Settings *settings);
double segment_size(const Settings *settings);
