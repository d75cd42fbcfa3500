#include "control/throttle.h"

#include "base/solve.h"
#include "fleet/phase.h"

static double mean_gate(const Fleet *fleet, double speed)
{
    if (!fleet->duty.values)
        return duty_at(fleet->duty.shared, speed);
    double gate = 0;
    for (size_t i = 0; i < fleet->count; i++)
        gate += of_job(fleet->weight, i) * steady_duty(fleet, i, speed);
    return gate;
}

Throttle throttle_for(const ThrottleSettings *settings, const Fleet *fleet)
{
    Throttle throttle = {
        .gain = settings->gain,
        .most = settings->max_slowdown,
        .power_exponent = settings->power_exponent,
    };
    if (settings->law == LAW_LINEAR) {
        throttle.setpoint = mean_gate(fleet, 1);
        throttle.least = -settings->max_slowdown;
    } else {
        /* A sweep may include a cap of none, which is one that no load reaches. */
        throttle.setpoint = lesser((settings->cap - fleet->base_power) / fleet->swing, 1e100);
        throttle.is_cap = true;
        if (isfinite(settings->band))
            throttle.gain = settings->max_slowdown * fleet->swing / settings->band;
    }
    return throttle;
}

typedef struct {
    const Throttle *throttle;
    const Fleet *fleet;
    double past, gate;
} Loop;

static double undelayed_excess(double slowdown, void *context)
{
    const Loop *loop = context;
    const double load = loop->past + loop->gate * throttle_draw(loop->throttle, 1 - slowdown);
    return throttle_slowdown(loop->throttle, load) - slowdown;
}

double throttle_undelayed(const Throttle *throttle, double past, double gate)
{
    const double at_full_speed = throttle_slowdown(throttle, past + gate);
    if (throttle->power_exponent == 0 || at_full_speed == 0)
        return at_full_speed;
    /* Slowing lowers the load, so the answer lies between 0 and the response at full speed. */
    Loop loop = {.throttle = throttle, .past = past, .gate = gate};
    return solve_root(undelayed_excess, &loop, 0, at_full_speed);
}

OperatingPoint steady_state(const Throttle *throttle, const Fleet *fleet, double slowdown)
{
    const double gate = mean_gate(fleet, 1 - slowdown);
    return (OperatingPoint){slowdown, gate, gate * throttle_draw(throttle, 1 - slowdown)};
}

static double steady_excess(double slowdown, void *context)
{
    const Loop *loop = context;
    const double load = steady_state(loop->throttle, loop->fleet, slowdown).load;
    return throttle_slowdown(loop->throttle, load) - slowdown;
}

OperatingPoint operating_point(const Throttle *throttle, const Fleet *fleet)
{
    /* There can be three roots, so walk up from 0 to the first. The last try is the limit, where
       the excess cannot be positive. */
    enum { TRIES = 128 };
    Loop loop = {.throttle = throttle, .fleet = fleet};
    int tried = 0;
    while (tried < TRIES && steady_excess(throttle->most * tried / TRIES, &loop) > 0)
        tried++;
    const double slowdown =
        tried == 0 ? 0
                   : solve_root(steady_excess, &loop, throttle->most * (tried - 1) / TRIES,
                                throttle->most * tried / TRIES);
    return steady_state(throttle, fleet, slowdown);
}
