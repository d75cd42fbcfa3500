#include "control/operating_point.h"

#include "fleet/phase.h"
#include "fleet/schedule.h"

/* `is_plain` says that the job has two levels and never rests, which the loop is compiled for. */
ALWAYS_INLINE void add_job(MeanLevels *sums, const Fleet *fleet, size_t job, bool is_plain,
                           double weight, double speed)
{
    const Waveform *waveform = is_plain ? &two_level_waveform : job_waveform(fleet, job);
    const double duty = of_job(fleet->duty, job),
                 stretch = job_stretch(fleet, job, waveform, speed);
    if (!is_plain && fleet->schedule.is_used) {
        const TimeShares shares = time_shares(fleet, job, stretch);
        weight *= shares.iterating;
        sums->rest_power += mean_rest_power(fleet, job, shares);
    }
    double left = 1;
    const Stage *stage = waveform->stages;
    for (; stage < last_stage(waveform); stage++) {
        const double share = steady_share(stage, duty, speed, stretch);
        sums->gate[stage->clock] += weight * net_level(fleet, job, stage) * share;
        left -= share;
    }
    if (stage->level > 0)
        sums->gate[stage->clock] += weight * net_level(fleet, job, stage) * left;
}

ALWAYS_INLINE MeanLevels mean_over(const Fleet *fleet, JobRange jobs, bool is_plain, double speed)
{
    MeanLevels means = {{0}, 0};
    double total = 0;
    for (size_t i = jobs.first; i < jobs.end; i++) {
        add_job(&means, fleet, i, is_plain, of_job(fleet->net_weight, i), speed);
        total += of_job(fleet->net_weight, i);
    }
    for (size_t c = 0; total > 0 && c < (is_plain ? 1 : fleet->clocks.count); c++)
        means.gate[c] /= total;
    return means;
}

MeanLevels mean_levels(const Fleet *fleet, JobRange jobs, double speed)
{
    const bool floors_differ =
        fleet->dummy_power > 0 && fleet->weight.values && !fleet->is_two_level;
    if (!fleet->duty.values && !floors_differ && !fleet->schedule.is_used) {
        MeanLevels means = {{0}, 0};
        add_job(&means, fleet, 0, false, 1, speed);
        return means;
    }
    if (takes_fast_path(fleet))
        return mean_over(fleet, jobs, true, speed);
    return mean_over(fleet, jobs, false, speed);
}

ThrottledFleet throttled_fleet(const Fleet *fleet, const Settings *settings)
{
    const MeanLevels means = mean_levels(fleet, all_jobs(fleet), 1);
    const Plant plant = {.base_power = fleet->base_power,
                         .swing = fleet->swing,
                         .unthrottled_load =
                             load_of_gates(&fleet->clocks, means.gate, (PowerCurve){0}, 1, 1)};
    return (ThrottledFleet){.fleet = fleet,
                            .curve = power_curve_for(settings),
                            .throttle = throttle_for(settings, &plant)};
}

SteadyState steady_state(const ThrottledFleet *system, double slowdown)
{
    const ClockSet *clocks = &system->fleet->clocks;
    const double speed = 1 - slowdown;
    const MeanLevels means = mean_levels(system->fleet, all_jobs(system->fleet), speed);
    SteadyState steady = {.slowdown = slowdown,
                          .load = load_of_gates(clocks, means.gate, system->curve, speed, 1),
                          .curve = system->curve};
    for (size_t c = 0; c < clocks->count; c++) {
        const double susceptibility = clocks->susceptibility[c];
        steady.gate[c] = means.gate[c];
        steady.slope[c] =
            susceptibility * power_slope(system->curve, speed_at(susceptibility, speed));
    }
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
