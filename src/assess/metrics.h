/* The figures of one run that an assessment reports. */
#pragma once

#include "assess/variant.h"
#include "signal/limits.h"

typedef struct {
    double power_mean, power_std, power_peak;
    double amplification, throughput, time_over_cap;
    double cap_excess; /* of the mean power, as a share of the cap; the greatest of any domain */
    double order;      /* of the whole fleet, at its strongest harmonic */
    LimitMeasures measures;
    bool meets_limits, settled;
} RunMetrics;

RunMetrics metrics_of(const ControlTree *tree, const Variant *variant);

typedef enum { UNSATURATED, CAP_BEYOND_REACH, AT_LIMIT } Saturation;

Saturation saturation_of(const ControlTree *tree, const Variant *variant, size_t index);

/* The greatest of the measures over their limits; 0 with no limits. */
double limit_ratio(LimitMeasures measures, const LimitSettings *limits);

LimitMeasures greater_measures(LimitMeasures a, LimitMeasures b);
