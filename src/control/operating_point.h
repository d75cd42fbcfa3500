/* The steady state of jobs whose phases are scattered. At the speed s = 1 - h,

       u(h) = q(s) * sum of w_i d_i(s),    q(s) = 1 - coverage + coverage * s^p

   where d_i(s) is the share of its time that job i then computes for. The operating point is the
   h* nearest 0 that the law returns for the load u(h*). */
#pragma once

#include "control/throttle.h"
#include "fleet/fleet.h"

/* How a computing job's power follows its speed. */
typedef struct {
    double exponent, coverage;
} PowerCurve;

static inline PowerCurve power_curve_for(const Settings *settings)
{
    return (PowerCurve){.exponent = settings->throttle.power_exponent,
                        .coverage = settings->throttle.coverage};
}

/* q(s): the share of its swing that a job draws while it computes at this speed. */
static inline double power_fraction(PowerCurve curve, double speed)
{
    if (curve.exponent == 0)
        return 1;
    return 1 - curve.coverage + curve.coverage * pow(speed, curve.exponent);
}

/* q'(s) */
static inline double power_slope(PowerCurve curve, double speed)
{
    return curve.coverage * curve.exponent * pow(speed, curve.exponent) / speed;
}

/* The share of some scattered jobs, by their net swing, that is computing at this speed. */
double mean_gate(const Fleet *fleet, JobRange jobs, double speed);

typedef struct {
    double slowdown;        /* h */
    double gate;            /* the weighted share of jobs computing */
    double load;            /* u */
    double fraction, slope; /* q(s) and q'(s) */
} SteadyState;

/* A whole fleet under one throttle, as the theories see it. */
typedef struct {
    const Fleet *fleet;
    PowerCurve curve;
    Throttle throttle;
} ThrottledFleet;

ThrottledFleet throttled_fleet(const Fleet *fleet, const Settings *settings);

/* The steady state at a given slowdown, whether or not the throttle would choose it. */
SteadyState steady_state(const ThrottledFleet *system, double slowdown);
SteadyState operating_point(const ThrottledFleet *system);

/* In these two states a small change of load leaves the slowdown alone. */
static inline bool throttle_is_idle(const Throttle *throttle, SteadyState steady)
{
    return throttle->law->needs_cap && steady.load <= throttle->setpoint && steady.slowdown == 0;
}

static inline bool throttle_is_saturated(const Throttle *throttle, SteadyState steady)
{
    return steady.slowdown >= throttle->max_slowdown * (1 - ROUNDING_ERROR);
}
