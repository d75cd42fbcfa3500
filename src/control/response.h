/* How a proportional law answers a reading, and how power answers the slowdown. The CPU and the
   kernel share these. */
#pragma once

#include "base/elementary.h"

static inline double proportional_response(double gain, double setpoint, double min_slowdown,
                                           double max_slowdown, double reading)
{
    return clamp(gain * (reading - setpoint), min_slowdown, max_slowdown);
}

/* How a computing job's power follows its speed. */
typedef struct {
    double exponent, coverage;
} PowerCurve;

/* q(s): the share of its swing that a job draws while it computes at this speed. */
static inline double power_fraction(PowerCurve curve, double speed)
{
    if (curve.exponent == 0)
        return 1;
    return 1 - curve.coverage + curve.coverage * plain_pow(speed, curve.exponent);
}
