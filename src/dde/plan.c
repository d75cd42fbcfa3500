#include "dde/plan.h"

#include "base/units.h"
#include "dde/grid.h"
#include "dde/pacer.h"
#include "fleet/rates.h"

/* A job's iterations are counted in 32 bits. */
#define MAX_ITERATIONS 1e9

static double shortest_period(const Point *point)
{
    const FleetSettings *fleet = &point->settings.fleet;
    return point->roster ? point->roster->summary[COLUMN_PERIOD].least
                         : fleet->period / (1 + rates_reach(fleet));
}

static double longest_period(const Point *point)
{
    const FleetSettings *fleet = &point->settings.fleet;
    return point->roster ? point->roster->summary[COLUMN_PERIOD].most
                         : fleet->period / (1 - rates_reach(fleet));
}

/* Iterations a second, over all jobs. */
static double total_rate(const Point *point)
{
    const FleetSettings *fleet = &point->settings.fleet;
    return point->roster ? point->roster->total_rate : (double)fleet->jobs / fleet->period;
}

static double jitter_seconds(const Settings *settings)
{
    return settings->fleet.jitter > 0 || settings->file_columns & HAS_JITTER ? 70e-9 : 0;
}

/* The largest step within the bound that divides the delay, so that the delay is never rounded.
   A delay far below the bound is left to the predictor, unless power follows the throttle at once:
   that loop can ring with a period of two delays. */
static double step_within(const ThrottleSettings *throttle, double bound)
{
    const double delay = throttle->delay;
    if (delay == 0 || (delay < bound / 4 && throttle->power_exponent == 0))
        return bound;
    return delay / ceil(delay / bound * (1 - 1e-12));
}

static Plan plan_grid(const Point *point, double bound)
{
    const Settings *settings = &point->settings;
    const double jobs = (double)settings->fleet.jobs, duration = settings->run.duration;
    const double delay = settings->throttle.delay, step = step_within(&settings->throttle, bound);
    const double window = (double)pacer_window(delay, step, settings->fleet.period) * step;
    const double iterations = total_rate(point) * duration;
    const double looking = grid_uses_calendar(settings->fleet.period / window)
                               ? 9e-9 * iterations + 40e-9 * ceil(jobs / BLOCK_JOBS) * duration / window
                               : 0.7e-9 * jobs * duration / window;
    const double seconds = (5e-9 + jitter_seconds(settings)) * iterations + looking +
                           10e-9 * duration / step + 50e-9 * duration / window;
    return (Plan){&grid_method, step, {seconds, grid_bytes(jobs, lesser(delay, duration) / step)}};
}

static Plan plan_exact(const Point *point)
{
    const Settings *settings = &point->settings;
    const double jobs = (double)settings->fleet.jobs, duration = settings->run.duration;
    const double delay = settings->throttle.delay;
    const double iteration = 70e-9 + 12e-9 * log2(jobs) * (jobs > 1e5 ? 2 : 1);
    const double edges_in_flight = 2 * total_rate(point) * clamp(duration - delay, 0, delay);
    return (Plan){&exact_method,
                  NAN,
                  {(iteration + jitter_seconds(settings)) * total_rate(point) * duration,
                   56 * jobs + 32 * edges_in_flight}};
}

static double accurate_step(const Point *point)
{
    return point->settings.run.step;
}

Plan plan_for(const Point *point)
{
    const Settings *settings = &point->settings;
    if (settings->run.method == METHOD_EXACT)
        return plan_exact(point);
    if (settings->run.method == METHOD_GRID)
        return plan_grid(point, settings->run.step);
    const Plan grid = plan_grid(point, lesser(settings->run.step, accurate_step(point)));
    if (settings->throttle.power_exponent != 0)
        return grid;
    const Plan exact = plan_exact(point);
    return exact.cost.seconds < grid.cost.seconds ? exact : grid;
}

bool plan_check(const Point *point, Error *error)
{
    const Settings *settings = &point->settings;
    const double duration = settings->run.duration;
    if (settings->run.method == METHOD_EXACT && settings->throttle.power_exponent != 0)
        return REFUSE(error, "run.method exact needs a throttle.power_exponent of 0; use auto");
    if (duration / shortest_period(point) > MAX_ITERATIONS)
        return REFUSE(error, "run.duration is %.3g iterations of the fastest job; the limit is %g",
                      duration / shortest_period(point), MAX_ITERATIONS);
    const Plan plan = plan_for(point);
    const char *remedy = plan.step == settings->throttle.delay ? "raise throttle.delay, or make it 0"
                                                               : "raise run.step";
    if (plan.method == &grid_method && duration / plan.step > MAX_RUN_STEPS)
        return REFUSE(error, "run.duration is %.3g steps of %s, and the limit is %.3g; shorten it, or %s",
                      duration / plan.step, label_value(plan.step, "s").text, MAX_RUN_STEPS, remedy);
    /* A quarter of the limit leaves room for jitter. */
    if (plan.method == &grid_method && longest_period(point) / plan.step > MAX_ITERATION_STEPS / 4)
        return REFUSE(error, "the slowest job's period is %.3g steps of %s, and the limit is %.3g; %s",
                      longest_period(point) / plan.step, label_value(plan.step, "s").text,
                      MAX_ITERATION_STEPS / 4, remedy);
    if (plan.method == &grid_method && plan.step > 1000 * shortest_period(point))
        return REFUSE(error, "run.step (%s) is over 1000 periods of the fastest job; lower it",
                      label_value(plan.step, "s").text);
    return true;
}
