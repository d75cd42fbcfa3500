/* The throttle laws. They work on the load, u = (P - base power) / A, which is the weighted share
   of jobs computing when throttling leaves power alone. */
#pragma once

#include "base/roots.h"
#include "fleet/fleet.h"

#include <math.h>

/* How a computing job's power follows its speed. */
typedef struct {
    double exponent, coverage;
} PowerCurve;

static inline PowerCurve power_curve_for(const ThrottleSettings *settings)
{
    return (PowerCurve){settings->power_exponent, settings->coverage};
}

/* q(s): the share of its swing that a job draws while it computes at this speed. */
static inline double power_fraction(PowerCurve draw, double speed)
{
    return draw.exponent == 0 ? 1 : 1 - draw.coverage + draw.coverage * pow(speed, draw.exponent);
}

/* q'(s) */
static inline double power_slope(PowerCurve draw, double speed)
{
    return draw.coverage * draw.exponent * pow(speed, draw.exponent) / speed;
}

typedef struct {
    double gain;
    double setpoint;    /* the load at which slowdown is 0 */
    double least, most; /* slowdown; negative is a boost */
    PowerCurve draw;
    bool is_cap;
} Throttle;

/* For jobs with that base power and swing, and that mean load when not throttled. */
Throttle throttle_over(const ThrottleSettings *settings, double base_power, double swing,
                       double unthrottled);
Throttle throttle_for(const ThrottleSettings *settings, const Fleet *fleet);

/* h for a sensed load. */
static inline double throttle_slowdown(const Throttle *throttle, double load)
{
    return clamp(throttle->gain * (load - throttle->setpoint), throttle->least, throttle->most);
}

/* The share of some scattered jobs, by the power that they draw, that is computing. */
double mean_gate(const Fleet *fleet, JobRange jobs, double speed);

/* The first root of `excess`, which is the slowdown that a law returns less the one it is given. */
double least_steady_slowdown(ScalarFunction *excess, void *context, double most);

/* The steady state of a fleet whose phases are scattered. */
typedef struct {
    double slowdown; /* h* */
    double gate;     /* u*, the weighted share of jobs computing */
    double load;     /* u* q(1 - h*) */
} OperatingPoint;

/* The steady state at a given slowdown, whether or not the throttle would choose it. */
OperatingPoint steady_state(const Throttle *throttle, const Fleet *fleet, double slowdown);

/* The two states in which a small change of load leaves the slowdown alone: under the cap, and at
   the limit of slowdown. */
static inline bool throttle_is_idle(const Throttle *throttle, OperatingPoint steady)
{
    return throttle->is_cap && steady.load <= throttle->setpoint && steady.slowdown == 0;
}

static inline bool throttle_is_saturated(const Throttle *throttle, OperatingPoint steady)
{
    return steady.slowdown >= throttle->most * (1 - 1e-12);
}

/* For the mean slowdown of a run. More than its own limit is a parent's doing. */
static inline bool throttle_sits_at_limit(const Throttle *throttle, double slowdown)
{
    return slowdown != 0 && fabs(fabs(slowdown) / throttle->most - 1) < 0.01;
}

/* The one with the least slowdown that the throttle does choose. */
OperatingPoint operating_point(const Throttle *throttle, const Fleet *fleet);
