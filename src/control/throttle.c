#include "control/throttle.h"

#include "fleet/phase.h"

double mean_gate(const Fleet *fleet, JobRange jobs, double speed)
{
    if (!fleet->duty.values)
        return duty_at(fleet->duty.shared, speed);
    double gate = 0, total = 0;
    for (size_t i = jobs.first; i < jobs.end; i++) {
        gate += of_job(fleet->draw, i) * steady_duty(fleet, i, speed);
        total += of_job(fleet->draw, i);
    }
    return total > 0 ? gate / total : 0;
}

Throttle throttle_over(const ThrottleSettings *settings, double base_power, double swing,
                       double unthrottled)
{
    Throttle throttle = {
        .gain = settings->gain,
        .most = settings->max_slowdown,
        .draw = power_curve_for(settings),
    };
    if (settings->law == LAW_LINEAR) {
        throttle.setpoint = unthrottled;
        throttle.least = -settings->max_slowdown;
    } else {
        /* A sweep may include a cap of none, which is one that no load reaches. */
        throttle.setpoint = lesser((settings->cap - base_power) / swing, 1e100);
        throttle.is_cap = true;
        if (isfinite(settings->band))
            throttle.gain = settings->max_slowdown * swing / settings->band;
    }
    return throttle;
}

Throttle throttle_for(const ThrottleSettings *settings, const Fleet *fleet)
{
    return throttle_over(settings, fleet->base_power, fleet->swing,
                         mean_gate(fleet, all_jobs(fleet), 1));
}

OperatingPoint steady_state(const Throttle *throttle, const Fleet *fleet, double slowdown)
{
    const double gate = mean_gate(fleet, all_jobs(fleet), 1 - slowdown);
    return (OperatingPoint){slowdown, gate, gate * power_fraction(throttle->draw, 1 - slowdown)};
}

double least_steady_slowdown(ScalarFunction *excess, void *context, double most)
{
    /* There can be three roots, so walk up from 0 to the first. The last try is the limit, where
       the excess cannot be positive. */
    enum { TRIES = 128 };
    int tried = 0;
    while (tried < TRIES && excess(most * tried / TRIES, context) > 0)
        tried++;
    return tried == 0
               ? 0
               : solve_root(excess, context, most * (tried - 1) / TRIES, most * tried / TRIES);
}

typedef struct {
    const Throttle *throttle;
    const Fleet *fleet;
} Loop;

static double steady_excess(double slowdown, void *context)
{
    const Loop *loop = context;
    const double load = steady_state(loop->throttle, loop->fleet, slowdown).load;
    return throttle_slowdown(loop->throttle, load) - slowdown;
}

OperatingPoint operating_point(const Throttle *throttle, const Fleet *fleet)
{
    Loop loop = {throttle, fleet};
    return steady_state(throttle, fleet,
                        least_steady_slowdown(steady_excess, &loop, throttle->most));
}
