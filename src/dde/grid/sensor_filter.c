#include "dde/grid/sensor_filter.h"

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

double sensor_filter_peek(const SensorFilter *filter, double input, FilterState *after)
{
    *after = filter->state;
    const double lagged = through_lags(filter, after, input);
    return through_hold(filter, after, through_window(filter, after, lagged));
}
