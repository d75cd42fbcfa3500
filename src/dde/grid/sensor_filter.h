/* The sensor on the grid: the mean of its input over each step goes in, and the mean of its reading
   comes out. It is second order, with no setting rounded to the step. In turn,

       each lag:    dy/dt = (input - y) / lag
       the window:  y(t) = the mean of its input from t - window to t
       the hold:    y(t) = its input at the latest whole multiple of the polling interval */
#pragma once

#include "control/sensor.h"

typedef struct {
    double lagged[MAX_LAGS]; /* each lag's output at the end of the last step */
    double window_sum;       /* of the last `window_steps` inputs to the window */
    double recent[3];        /* the last inputs to the hold, newest first */
    double held;
    double before_poll; /* the share of the last step before its poll; 1 if it had none */
    double until_poll;  /* in steps, from the start of the next */
} FilterState;

typedef struct {
    size_t lag_count;
    double decay[MAX_LAGS];      /* of a lag's distance from its input, over a step */
    double mean_decay[MAX_LAGS]; /* of that distance, on average within the step */
    double window, poll;         /* in steps */
    size_t window_steps;         /* the window's whole part */
    double *inputs;              /* a ring of the last window_steps + 1 */
    size_t oldest;
    bool extrapolates; /* polls from earlier steps alone; see polled_input */
    FilterState state;
} SensorFilter;

/* Starts as if the input had always been `steady`. Polls come at whole multiples of their interval,
   and the first step starts at `time`. The step is no longer than that interval. `jumps` says
   that the input jumps when the reading does, as it will if throttling lowers power.
   The caller frees `inputs`. False if memory is short. */
bool sensor_filter_init(SensorFilter *filter, const SensorSettings *sensor, double step,
                        double time, double steady, bool jumps);

/* The reading over the next step if this were its input, in which it is linear, and the state that
   would follow. */
double sensor_filter_peek(const SensorFilter *filter, double input, FilterState *after);

/* Returns the reading over the next step, and moves on. */
double sensor_filter_step(SensorFilter *filter, double input);
