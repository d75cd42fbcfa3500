#include "dde/method_choice.h"

#include "dde/exact.h"
#include "dde/grid/delay_line.h"
#include "dde/grid/grid.h"
#include "dde/grid/step_size.h"

/* `auto` keeps the grid within this many cycles RMS of the exact method for 20 periods. */
#define PHASE_TOLERANCE 1e-4

/* How many equal jobs the fleet is like: with few, one edge is a large part of the load. */
static double effective_jobs(const Point *point)
{
    const JobTable *table = point->job_table;
    if (!table || !table->columns[COLUMN_COMPUTE_POWER])
        return (double)point->settings.fleet.jobs;
    return table->summary[COLUMN_COMPUTE_POWER].sum / table->summary[COLUMN_COMPUTE_POWER].most;
}

/* The error is a fit to the worst seen at T/256, over delays and seeds. Above a gain of 1/2 the
   fleet amplifies errors, ever more steeply; above about 1 no step bounds them everywhere, so
   refining stops. Nor does any step bound the error of a law that moves in jumps. */
static double accurate_step(const Point *point, const Settings *settings)
{
    const ThrottleSettings *throttle = &settings->throttle;
    if (!law_of(settings)->peek)
        return INFINITY;
    const double peak = fleet_peak_power(point->job_table, &settings->fleet);
    const bool banded = law_of(settings)->needs_cap && isfinite(throttle->band);
    const double gain = banded ? throttle->max_slowdown * peak / throttle->band : throttle->gain;
    const double jobs =
        greater(effective_jobs(point) / (double)max_size(point->site->leaf_count, 1), 1);
    const double strength = lesser(gain / 0.5, 2.5);
    const bool aligned = settings->start.phases == START_ALIGNED || isfinite(settings->kick.at);
    const double error = 4e-5 * strength * greater(strength * square(strength), 1) *
                         (1 + 20 / sqrt(jobs) + 300 / jobs) * (aligned ? 8 : 1);
    const double period = point->job_table ? point_shortest_period(point) : settings->fleet.period;
    return period / 256 * sqrt(PHASE_TOLERANCE / error);
}

/* This weighs each method's work: events in a heap, against windows, scans and steps. The numbers
   decide results, so they change only with the model's revision. */
static bool exact_is_preferred(const Point *point, double step)
{
    const Settings *settings = &point->settings;
    const double jobs = (double)settings->fleet.jobs, period = settings->fleet.period;
    const double duration = settings->run.duration;
    /* In pairs of events, which for two levels are iterations. */
    const double iterations = point_total_rate(point) * duration * (point_mean_stages(point) / 2);
    const double lag = whole_lag(settings->throttle.delay, step);
    const double window = clamp(lesser(lag, round(period / 2 / step)), 1, 256) * step;
    const double windows = duration / window;
    const double finding = period / window > 14
                               ? 25 * iterations + 40 * ceil(jobs / 16384) * windows
                               : 0.6 * jobs * windows;
    const double grid = 6 * iterations + finding + 11 * duration / step + 50 * windows;
    return (65 + 12 * log2(jobs) + 2000 * jobs / (jobs + 1e6)) * iterations < grid;
}

double auto_step(const Point *point)
{
    double bound = point->settings.run.step;
    for (size_t i = 0; i < point_controllers(point); i = next_unlike_controller(point, i)) {
        const Settings own = controller_settings(point, i);
        bound = lesser(bound, accurate_step(point, &own));
    }
    return grid_step(point, bound);
}

MethodChoice choose_method(const Point *point)
{
    const RunSettings *run = &point->settings.run;
    const MethodChoice exact = {.method = &exact_method, .step = NAN};
    if (run->method == METHOD_EXACT)
        return exact;
    if (run->method == METHOD_GRID)
        return (MethodChoice){.method = &grid_method, .step = grid_step(point, run->step)};
    const double step = auto_step(point);
    if (exact_applies(point) && exact_is_preferred(point, step))
        return exact;
    return (MethodChoice){.method = &grid_method, .step = step};
}
