#include "dde/grid/sensor_filter.h"

/* A poll this near to the start of a step, or of a run, falls on it. */
#define POLL_ROUNDING 1e-9

bool sensor_filter_init(SensorFilter *filter, const SensorSettings *sensor, double step,
                        double time, double steady, bool jumps)
{
    *filter = (SensorFilter){.window = sensor->window / step, .poll = sensor->poll / step};
    filter->window_steps = (size_t)filter->window;
    filter->state = (FilterState){
        .window_sum = steady * (double)filter->window_steps,
        .recent = {steady, steady, steady},
        .held = steady,
    };
    if (filter->poll > 0) {
        const double first_poll = ceil(time / sensor->poll - POLL_ROUNDING) * sensor->poll;
        filter->state.until_poll = greater(first_poll - time, 0) / step;
    }
    for (size_t i = 0; i < sensor->lags.count; i++) {
        const double lag = sensor->lags.values[i];
        if (lag == 0)
            continue;
        filter->decay[filter->lag_count] = exp(-step / lag);
        filter->mean_decay[filter->lag_count] = -expm1(-step / lag) * lag / step;
        filter->state.lagged[filter->lag_count++] = steady;
    }
    filter->extrapolates = jumps && sensor_group_delay(sensor, 0) - sensor->poll / 2 < step;
    filter->inputs = malloc((filter->window_steps + 1) * sizeof *filter->inputs);
    for (size_t i = 0; filter->inputs && i <= filter->window_steps; i++)
        filter->inputs[i] = steady;
    return filter->inputs != NULL;
}

static double through_lags(const SensorFilter *filter, FilterState *state, double input)
{
    for (size_t i = 0; i < filter->lag_count; i++) {
        const double distance = state->lagged[i] - input;
        state->lagged[i] = input + distance * filter->decay[i];
        input += distance * filter->mean_decay[i];
    }
    return input;
}

/* This is exact for an input that is constant within each step. The window's far end lies between
   the two oldest inputs. */
static double through_window(const SensorFilter *filter, FilterState *state, double input)
{
    if (filter->window == 0)
        return input;
    const size_t whole = filter->window_steps;
    const double part = filter->window - (double)whole, oldest = filter->inputs[filter->oldest];
    const double next = whole > 0 ? filter->inputs[(filter->oldest + 1) % (whole + 1)] : input;
    state->window_sum += input - next;
    return (state->window_sum + (next - input) / 2 + part * (next + oldest) / 2 +
            part * (1 - part) * (next - oldest) / 2) /
           filter->window;
}

/* The input at the share `when` of this step. Unsmoothed, it may jump at that very moment, as the
   effect of an earlier poll or of this one. A poll reads what came just before, so it is then
   extrapolated from earlier steps, by the gentler of their slopes. */
static double polled_input(const SensorFilter *filter, const double *recent, double input,
                           double when)
{
    if (!filter->extrapolates)
        return input + (when - 0.5) * (input - recent[0]);
    const double newer = recent[0] - recent[1], older = recent[1] - recent[2];
    return recent[0] + (when + 0.5) * clamp(newer, lesser(older, 0), greater(older, 0));
}

static double through_hold(const SensorFilter *filter, FilterState *state, double input)
{
    if (filter->poll == 0)
        return input;
    const double when = lesser(state->until_poll, 1), before = state->held;
    state->before_poll = when < 1 - POLL_ROUNDING ? when : 1;
    if (state->before_poll < 1) {
        state->held = polled_input(filter, state->recent, input, when);
        state->until_poll += filter->poll;
    }
    state->until_poll -= 1;
    state->recent[2] = state->recent[1];
    state->recent[1] = state->recent[0];
    state->recent[0] = input;
    return when * before + (1 - when) * state->held;
}

double sensor_filter_peek(const SensorFilter *filter, double input, FilterState *after)
{
    *after = filter->state;
    const double lagged = through_lags(filter, after, input);
    return through_hold(filter, after, through_window(filter, after, lagged));
}

double sensor_filter_step(SensorFilter *filter, double input)
{
    const double lagged = through_lags(filter, &filter->state, input);
    const double average = through_window(filter, &filter->state, lagged);
    filter->inputs[filter->oldest] = lagged;
    filter->oldest = filter->oldest == filter->window_steps ? 0 : filter->oldest + 1;
    return through_hold(filter, &filter->state, average);
}
