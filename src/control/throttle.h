/* The throttle laws. They work on the load, u = (P - base power) / A, which is the weighted share
   of jobs computing when throttling leaves power alone. */
#pragma once

#include "fleet/fleet.h"

#include <math.h>

typedef struct {
    double gain;
    double setpoint;    /* the load at which slowdown is 0 */
    double least, most; /* slowdown; negative is a boost */
    double power_exponent;
    bool is_cap;
} Throttle;

Throttle throttle_for(const ThrottleSettings *settings, const Fleet *fleet);

/* h for a sensed load. */
static inline double throttle_slowdown(const Throttle *throttle, double load)
{
    return clamp(throttle->gain * (load - throttle->setpoint), throttle->least, throttle->most);
}

/* q(s): the share of its swing that a job draws while it computes at this speed. */
static inline double throttle_draw(const Throttle *throttle, double speed)
{
    return throttle->power_exponent == 0 ? 1 : pow(speed, throttle->power_exponent);
}

/* Solves h = law(past + gate q(1 - h)): the loop when part of what it senses has no delay. */
double throttle_undelayed(const Throttle *throttle, double past, double gate);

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

/* The one with the least slowdown that the throttle does choose. */
OperatingPoint operating_point(const Throttle *throttle, const Fleet *fleet);
