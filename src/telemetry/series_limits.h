/* The measures that grid limits bound, of readings that may be uneven and have gaps. */
#pragma once

#include "signal/limits.h"
#include "telemetry/series.h"

/* With less of the logs than this in the total, limits that seem kept may not be. */
#define MIN_COVERAGE 0.9

#define TIME_SLACK 0.25 /* intervals, by which a logger's times may miss a window's edge */

/* Sets the swing and the ramp, where the limits give their times. False if memory is short. */
bool measure_changes(const Series *series, const LimitSettings *limits, LimitMeasures *measures);

/* Sets the measure of each rule. False if memory is short. */
bool measure_rules(const Series *series, const LimitSettings *limits, bool is_averaged,
                   LimitMeasures *measures);
