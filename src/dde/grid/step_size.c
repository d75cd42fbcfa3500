#include "dde/grid/step_size.h"

#include "control/sensor.h"
#include "dde/grid/delay_line.h"
#include "dde/grid/stage_clocks.h"
#include "scenario/keys.h"
#include "signal/limits.h"

/* A quarter of the limit on an iteration leaves a margin for jitter. */
#define MAX_PERIOD_STEPS (MAX_ITERATION_STEPS / 4)
#define MAX_PERIODS_A_STEP 1000

/* The largest step within the bound that divides the delay, so that the delay is never rounded.
   A delay far below the bound is left to the predictor, unless power follows the throttle at once:
   that loop can ring with a period of two delays. Nor does the predictor know of storage. */
static double step_dividing_delay(const Settings *settings, double bound)
{
    const double delay = settings->throttle.delay;
    const bool may_ring =
        settings->throttle.power_exponent != 0 && sensor_group_delay(&settings->sensor, 0) < bound;
    if (delay == 0 || (delay < bound / 2 && !may_ring && !throttle_senses_storage(settings)))
        return bound;
    return delay / ceil_tolerant(delay / bound);
}

/* The step divides the shortest delay that needs it, and the delay lines interpolate the others. */
double grid_step(const Point *point, double bound)
{
    bound = lesser(bound, point_loop_times(point).shortest_poll);
    /* A step is a mean, so it must be short enough for what the rules measure. */
    bound = lesser(bound, rules_longest_interval(&point->settings.limits) / 2);
    double chosen = bound, divided = INFINITY;
    for (size_t i = 0; i < point_controllers(point); i = next_unlike_controller(point, i)) {
        const Settings settings = controller_settings(point, i);
        const double delay = settings.throttle.delay, step = step_dividing_delay(&settings, bound);
        if (step <= delay && delay < divided) {
            divided = delay;
            chosen = step;
        }
    }
    return chosen;
}

size_t window_steps(double delay, double step, double period)
{
    /* Past half a period jobs need a second round, which costs what the length saves. */
    return (size_t)clamp(lesser(whole_lag(delay, step), round(period / 2 / step)), 1, MAX_WINDOW);
}

bool grid_check_step(const Point *point, double step, Error *error)
{
    const RunSettings *run = &point->settings.run;
    const LoopTimes times = point_loop_times(point);
    const char *remedy = "raise run.step";
    if (step == times.shortest_delay)
        remedy = "raise throttle.delay, or make it 0";
    else if (times.shortest_poll < run->step)
        remedy = "raise sensor.poll, or make it 0";
    const double limit =
        point_clocks(point) > FIRST_PARTIAL_CLOCK ? MAX_PARTIAL_CLOCK_STEPS : MAX_RUN_STEPS;
    if (run->duration / step > limit)
        return REFUSE(error,
                      "run.duration is %.3g steps of %s, and the limit is %.3g; shorten it, or %s",
                      run->duration / step, format_value(step, "s").text, limit, remedy);
    if (point_longest_period(point) / step > MAX_PERIOD_STEPS)
        return REFUSE(error,
                      "the slowest job's period is %.3g steps of %s, and the limit is %.3g; %s",
                      point_longest_period(point) / step, format_value(step, "s").text,
                      MAX_PERIOD_STEPS, remedy);
    if (step > MAX_PERIODS_A_STEP * point_shortest_period(point))
        return REFUSE(error, "run.step (%s) is over %d periods of the fastest job; lower it",
                      format_value(step, "s").text, MAX_PERIODS_A_STEP);
    return true;
}
