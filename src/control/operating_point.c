#include "control/operating_point.h"

#include "fleet/phase.h"

double mean_gate(const Fleet *fleet, JobRange jobs, double speed)
{
    if (!fleet->duty.values)
        return duty_at(fleet->duty.shared, speed);
    double gate = 0, total = 0;
    for (size_t i = jobs.first; i < jobs.end; i++) {
        gate += of_job(fleet->net_weight, i) * steady_duty(fleet, i, speed);
        total += of_job(fleet->net_weight, i);
    }
    return total > 0 ? gate / total : 0;
}

ThrottledFleet throttled_fleet(const Fleet *fleet, const Settings *settings)
{
    const Plant plant = {.base_power = fleet->base_power,
                         .swing = fleet->swing,
                         .unthrottled_load = mean_gate(fleet, all_jobs(fleet), 1)};
    return (ThrottledFleet){.fleet = fleet,
                            .curve = power_curve_for(settings),
                            .throttle = throttle_for(settings, &plant)};
}

SteadyState steady_state(const ThrottledFleet *system, double slowdown)
{
    SteadyState steady = {
        .slowdown = slowdown,
        .gate = mean_gate(system->fleet, all_jobs(system->fleet), 1 - slowdown),
        .fraction = power_fraction(system->curve, 1 - slowdown),
        .slope = power_slope(system->curve, 1 - slowdown),
    };
    steady.load = steady.gate * steady.fraction;
    return steady;
}

static double fleet_load_at(double slowdown, void *system)
{
    return steady_state(system, slowdown).load;
}

SteadyState operating_point(const ThrottledFleet *system)
{
    const Throttle *throttle = &system->throttle;
    return steady_state(system,
                        throttle->law->steady_command(throttle, fleet_load_at, (void *)system));
}
