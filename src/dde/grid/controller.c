#include "dde/grid/controller.h"

#include "dde/grid/work_clock.h"

/* Brings the sensor to its state at time 0, by running it over as much history as it remembers. */
static bool start_filter(GridController *controller, const Problem *problem, const History *history)
{
    const Controller *settings = controller->settings;
    const double step = problem->step, delay = settings->delay;
    const size_t steps =
        history->count > 1 ? (size_t)ceil(sensor_memory(&settings->sensor) / step) : 0;
    const double start = -(double)steps * step;
    size_t cursor = 0;
    const double steady = history_mean(history, start - delay - step, start - delay, &cursor);
    if (!sensor_filter_init(&controller->filter, &settings->sensor, step,
                            problem->initial->elapsed + start, steady,
                            settings->curve.exponent != 0))
        return false;
    /* A law that cannot be solved together with its own effect must poll what came before it. */
    if (controller->delay.lag == 0 && !settings->throttle.law->peek)
        controller->filter.extrapolates = true;
    for (size_t i = 0; i < steps; i++) {
        const double from = start + (double)i * step - delay;
        sensor_filter_step(&controller->filter, history_mean(history, from, from + step, &cursor));
    }
    return true;
}

bool grid_controller_init(GridController *controller, const Problem *problem, size_t index,
                          double steps)
{
    const Controller *settings = &problem->tree->controllers[index];
    const ControllerState *initial = &problem->initial->controllers[index];
    *controller = (GridController){.settings = settings,
                                   .has_filter = !sensor_is_bare(&settings->sensor),
                                   .law = initial->law};
    if (!delay_line_init(&controller->delay, &initial->history, settings->delay, problem->step,
                         steps))
        return false;
    return !controller->has_filter || start_filter(controller, problem, &initial->history);
}

void grid_controller_free(GridController *controller)
{
    free(controller->delay.loads);
    free(controller->filter.inputs);
}

static void step_law_once(GridController *controller, Steps step, double mean,
                          const FilterState *sensor, double *command)
{
    const Throttle *throttle = &controller->settings->throttle;
    const Readings readings = {
        .mean = &mean, .before_poll = &sensor->before_poll, .polled = &sensor->held};
    throttle->law->step(throttle, &controller->law, step, readings, command);
}

void grid_controller_command(GridController *controller, Steps steps, double *commands)
{
    SensorFilter *filter = &controller->filter;
    if (controller->delay.lag == 0) {
        FilterState ahead;
        const double mean = sensor_filter_peek(filter, controller->delay.previous, &ahead);
        step_law_once(controller, steps, mean, &ahead, commands);
        return;
    }
    _Alignas(CACHE_LINE) double mean[MAX_WINDOW], before_poll[MAX_WINDOW], polled[MAX_WINDOW];
    delay_line_read(&controller->delay, steps.count, mean);
    for (size_t i = 0; controller->has_filter && i < steps.count; i++) {
        mean[i] = sensor_filter_step(filter, mean[i]);
        before_poll[i] = filter->state.before_poll;
        polled[i] = filter->state.held;
    }
    const Throttle *throttle = &controller->settings->throttle;
    const Readings readings = {.mean = mean, .before_poll = before_poll, .polled = polled};
    throttle->law->step(throttle, &controller->law, steps, readings, commands);
}

void grid_controller_linearise(const GridController *controller, double *known, double *slope)
{
    *known = controller->delay.fraction * controller->delay.previous;
    *slope = 1 - controller->delay.fraction;
    if (!controller->has_filter)
        return;
    FilterState ahead;
    const double reading = sensor_filter_peek(&controller->filter, *known, &ahead);
    *slope = sensor_filter_peek(&controller->filter, *known + *slope, &ahead) - reading;
    *known = reading;
}

void grid_controller_sense(GridController *controller, Steps steps, const double *loads)
{
    if (controller->delay.lag > 0) {
        delay_line_write(&controller->delay, steps.count, loads);
        return;
    }
    double reading = delay_line_blend(&controller->delay, loads[0]), command;
    if (controller->has_filter)
        reading = sensor_filter_step(&controller->filter, reading);
    /* An implicit law was only peeked at, so its state has yet to pass this step. */
    if (grid_controller_is_implicit(controller))
        step_law_once(controller, steps, reading, &controller->filter.state, &command);
}
