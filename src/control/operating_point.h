/* The steady state of jobs whose phases are scattered. At the speed s = 1 - h,

       u(h) = sum of w_i t_ik l_ik q(s_k),    q(s) = 1 - coverage + coverage * s^p

   where t_ik is the share of its time that job i then spends in its stage k. The operating point is
   the h* nearest 0 that the law returns for the load u(h*). */
#pragma once

#include "control/response.h"
#include "control/throttle.h"
#include "fleet/fleet.h"

static inline PowerCurve power_curve_for(const Settings *settings)
{
    return (PowerCurve){.exponent = settings->throttle.power_exponent,
                        .coverage = settings->throttle.coverage};
}

/* q'(s) */
static inline double power_slope(PowerCurve curve, double speed)
{
    return curve.coverage * curve.exponent * pow(speed, curve.exponent) / speed;
}

/* The means of some scattered jobs at a steady speed. */
typedef struct {
    double gate[MAX_CLOCKS]; /* the level drawn on each clock, over the jobs' net swing */
    double rest_power;       /* the watts that pauses and idling add to their base power */
} MeanLevels;

MeanLevels mean_levels(const Fleet *fleet, JobRange jobs, double speed);

/* `scale` times the load that those gates make at this speed. */
static inline double load_of_gates(const ClockSet *clocks, const double *gate, PowerCurve curve,
                                   double speed, double scale)
{
    double load = scale * gate[WORK_CLOCK] * power_fraction(curve, speed);
    for (size_t c = WALL_CLOCK; c < clocks->count; c++)
        if (gate[c] != 0)
            load +=
                scale * gate[c] * power_fraction(curve, speed_at(clocks->susceptibility[c], speed));
    return load;
}

/* The steady state of a fleet that never rests. */
typedef struct {
    double slowdown; /* h */
    double load;     /* u */
    PowerCurve curve;
    double gate[MAX_CLOCKS];
    double slope[MAX_CLOCKS]; /* sigma q'(s_k): how q falls with the slowdown on each clock */
} SteadyState;

/* `gain` times the load that a unit of slowdown takes off at once, before any job has moved. */
static inline double direct_gain(const SteadyState *steady, double gain)
{
    double sum = 0;
    for (size_t c = 0; c < MAX_CLOCKS; c++)
        sum += gain * steady->gate[c] * steady->slope[c];
    return sum;
}

/* q(s) */
static inline double steady_fraction(const SteadyState *steady)
{
    return power_fraction(steady->curve, 1 - steady->slowdown);
}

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
