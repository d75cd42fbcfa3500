#include "dde/plan.h"

#include "dde/grid.h"
#include "dde/pacer.h"
#include "fleet/rates.h"
#include "text/units.h"

/* A job's iterations are counted in 32 bits. */
#define MAX_ITERATIONS 1e9

double shortest_period(const Point *point)
{
    const FleetSettings *fleet = &point->settings.fleet;
    return point->job_table ? point->job_table->summary[COLUMN_PERIOD].least
                            : fleet->period / (1 + rates_reach(fleet));
}

static double longest_period(const Point *point)
{
    const FleetSettings *fleet = &point->settings.fleet;
    const ScatterSettings *scatter = &point->settings.scatter;
    const double alone = point->job_table ? point->job_table->summary[COLUMN_PERIOD].most
                                          : fleet->period / (1 - rates_reach(fleet));
    return (1 + point->settings.smoother.overhead) * (isfinite(scatter->timetable)
                                                          ? alone * (1 + scatter->timetable)
                                                          : alone / (1 - scatter->detune));
}

/* Iterations a second, over all jobs. */
static double total_rate(const Point *point)
{
    const FleetSettings *fleet = &point->settings.fleet;
    return point->job_table ? point->job_table->total_rate : (double)fleet->jobs / fleet->period;
}

static double jitter_seconds(const Settings *settings)
{
    return settings->fleet.jitter > 0 || settings->file_columns & HAS_JITTER ? 70e-9 : 0;
}

/* The largest step within the bound that divides the delay, so that the delay is never rounded.
   A delay far below the bound is left to the predictor, unless power follows the throttle at once:
   that loop can ring with a period of two delays. */
static double step_within(const Settings *settings, double bound)
{
    const double delay = settings->throttle.delay;
    const bool may_ring =
        settings->throttle.power_exponent != 0 && sensor_lateness(&settings->sensor, 0) < bound;
    if (delay == 0 || (delay < bound / 2 && !may_ring))
        return bound;
    return delay / ceil(delay / bound * (1 - 1e-12));
}

/* What the controllers ask of the grid. */
typedef struct {
    double step;
    double shortest_poll, shortest_delay, longest_memory;
    bool filters;
} Loops;

/* The step divides the shortest delay that needs it; regulator.c interpolates the others. */
static Loops loops_of(const Point *point, double bound)
{
    Loops loops = {bound, INFINITY, INFINITY, 0, false};
    double divided = INFINITY;
    for (size_t i = 0; i < point_controllers(point); i = next_unlike_controller(point, i)) {
        const double poll = controller_settings(point, i).sensor.poll;
        loops.shortest_poll = lesser(loops.shortest_poll, poll > 0 ? poll : INFINITY);
    }
    bound = loops.step = lesser(bound, loops.shortest_poll);
    for (size_t i = 0; i < point_controllers(point); i = next_unlike_controller(point, i)) {
        const Settings settings = controller_settings(point, i);
        const double delay = settings.throttle.delay, step = step_within(&settings, bound);
        if (step <= delay && delay < divided) {
            divided = delay;
            loops.step = step;
        }
        loops.shortest_delay = lesser(loops.shortest_delay, delay);
        loops.longest_memory = greater(loops.longest_memory, lesser(delay, settings.run.duration) +
                                                                 settings.sensor.window);
        loops.filters |= !sensor_is_bare(&settings.sensor);
    }
    return loops;
}

static Plan plan_grid(const Point *point, double bound)
{
    const Settings *settings = &point->settings;
    const double jobs = (double)settings->fleet.jobs, duration = settings->run.duration;
    const double priorities = point->job_table ? (double)point->job_table->priority_count : 0;
    const double groups = lesser((double)point_controllers(point) * greater(priorities, 1), jobs);
    const Loops loops = loops_of(point, bound);
    const double step = loops.step;
    const double window =
        (double)pacer_window(loops.shortest_delay, step, settings->fleet.period) * step;
    const double iterations = total_rate(point) * duration;
    const double windows = duration / window, blocks = greater(ceil(jobs / MAX_BLOCK_JOBS), groups);
    const double looking = grid_windows_are_short(settings->fleet.period / window)
                               ? 25e-9 * iterations + 40e-9 * blocks * windows
                               : 0.6e-9 * jobs * windows;
    const double pacing = (loops.filters ? 25e-9 : 11e-9) * duration / step + 50e-9 * windows;
    return (Plan){&grid_method,
                  step,
                  {(6e-9 + jitter_seconds(settings)) * iterations + looking + groups * pacing,
                   grid_bytes(jobs, groups, loops.longest_memory / step)}};
}

static Plan plan_exact(const Point *point)
{
    const Settings *settings = &point->settings;
    const double jobs = (double)settings->fleet.jobs, duration = settings->run.duration;
    const double delay = settings->throttle.delay;
    const double iteration = 65e-9 + 12e-9 * log2(jobs) + 2e-6 * jobs / (jobs + 1e6);
    const double edges_in_flight = 2 * total_rate(point) * clamp(duration - delay, 0, delay);
    return (Plan){&exact_method,
                  NAN,
                  {(iteration + jitter_seconds(settings)) * total_rate(point) * duration,
                   64 * jobs + 32 * edges_in_flight}};
}

/* How many equal jobs the fleet is like: with few, one edge is a large part of the load. */
static double effective_jobs(const Point *point)
{
    const JobTable *job_table = point->job_table;
    if (!job_table || !job_table->columns[COLUMN_COMPUTE_POWER])
        return (double)point->settings.fleet.jobs;
    return job_table->summary[COLUMN_COMPUTE_POWER].sum /
           job_table->summary[COLUMN_COMPUTE_POWER].most;
}

/* The step at which the grid stays within 1e-4 cycles RMS of the exact method for 20 periods, from
   a fit to the worst errors seen at T/256 over delays and seeds. Above a gain of 1/2 the fleet
   amplifies errors, ever more steeply; above about 1 no step bounds them everywhere, so refining
   stops. */
static double accurate_step(const Point *point, const Settings *settings)
{
    const ThrottleSettings *throttle = &settings->throttle;
    if (throttle->law == LAW_DIMMER)
        return INFINITY; /* its steps are all or nothing, so no step bounds the error */
    const double peak = fleet_peak_power(point->job_table, &settings->fleet);
    const bool banded = throttle->law == LAW_CAP && isfinite(throttle->band);
    const double gain = banded ? throttle->max_slowdown * peak / throttle->band : throttle->gain;
    const double jobs =
        greater(effective_jobs(point) / (double)max_size(point->site->leaf_count, 1), 1);
    const double strength = lesser(gain / 0.5, 2.5);
    const double error =
        4e-5 * strength * greater(strength * square(strength), 1) *
        (1 + 20 / sqrt(jobs) + 300 / jobs) *
        (settings->start.phases == START_ALIGNED || isfinite(settings->kick.at) ? 8 : 1);
    const double period = point->job_table ? shortest_period(point) : settings->fleet.period;
    return period / 256 * sqrt(1e-4 / error);
}

bool exact_applies(const Point *point)
{
    const Settings *settings = &point->settings;
    return settings->throttle.power_exponent == 0 && sensor_is_bare(&settings->sensor) &&
           point->site->count <= 1 && !(settings->file_columns & HAS_PRIORITY) &&
           settings->smoother.floor == 0 && !settings->background.file;
}

Plan plan_for(const Point *point)
{
    const Settings *settings = &point->settings;
    if (settings->run.method == METHOD_EXACT)
        return plan_exact(point);
    if (settings->run.method == METHOD_GRID)
        return plan_grid(point, settings->run.step);
    double bound = settings->run.step;
    for (size_t i = 0; i < point_controllers(point); i = next_unlike_controller(point, i)) {
        const Settings own = controller_settings(point, i);
        bound = lesser(bound, accurate_step(point, &own));
    }
    const Plan grid = plan_grid(point, bound);
    if (!exact_applies(point))
        return grid;
    const Plan exact = plan_exact(point);
    return exact.cost.seconds < grid.cost.seconds ? exact : grid;
}

bool plan_check(const Point *point, Error *error)
{
    const Settings *settings = &point->settings;
    const double duration = settings->run.duration;
    if (settings->run.method == METHOD_EXACT && !exact_applies(point))
        return REFUSE(error,
                      "run.method exact needs a throttle.power_exponent of 0 and no sensor keys, "
                      "domains, priorities, gap filling or background.file; use auto");
    if (duration / shortest_period(point) > MAX_ITERATIONS)
        return REFUSE(error, "run.duration is %.3g iterations of the fastest job; the limit is %g",
                      duration / shortest_period(point), MAX_ITERATIONS);
    const Plan plan = plan_for(point);
    const Loops loops = loops_of(point, settings->run.step);
    const char *remedy = plan.step == loops.shortest_delay ? "raise throttle.delay, or make it 0"
                         : loops.shortest_poll < settings->run.step
                             ? "raise sensor.poll, or make it 0"
                             : "raise run.step";
    if (plan.method == &grid_method && duration / plan.step > MAX_RUN_STEPS)
        return REFUSE(
            error, "run.duration is %.3g steps of %s, and the limit is %.3g; shorten it, or %s",
            duration / plan.step, format_value(plan.step, "s").text, MAX_RUN_STEPS, remedy);
    /* A quarter of the limit leaves room for jitter. */
    if (plan.method == &grid_method && longest_period(point) / plan.step > MAX_ITERATION_STEPS / 4)
        return REFUSE(error,
                      "the slowest job's period is %.3g steps of %s, and the limit is %.3g; %s",
                      longest_period(point) / plan.step, format_value(plan.step, "s").text,
                      MAX_ITERATION_STEPS / 4, remedy);
    if (plan.method == &grid_method && plan.step > 1000 * shortest_period(point))
        return REFUSE(error, "run.step (%s) is over 1000 periods of the fastest job; lower it",
                      format_value(plan.step, "s").text);
    return true;
}
