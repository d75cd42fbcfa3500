/* The sensor on the grid: the mean of its input over each step goes in, and the mean of its reading
   comes out. Second order, with no setting rounded to the step. */
#pragma once

#include "control/sensor.h"

typedef struct {
    double lagged[MAX_LIST]; /* each lag's output at the end of the last step */
    double window_sum;       /* of the last `window_steps` inputs to the window */
    double recent[3];        /* the last inputs to the hold, newest first */
    double held;
    double polled_at;  /* the share of the last step before its poll; 1 if it had none */
    double until_poll; /* in steps, from the start of the next */
} FilterState;

typedef struct {
    size_t lag_count;
    double decay[MAX_LIST],
        mean_decay[MAX_LIST]; /* of a lag's distance from its input, over a step */
    double window, poll;      /* in steps */
    size_t window_steps;      /* the window's whole part */
    double *inputs;           /* a ring of the last window_steps + 1 */
    size_t oldest;
    bool looks_back; /* see sample() */
    FilterState state;
} Filter;

/* Starts as if the input had always been `steady`. Polls come at whole multiples of their interval,
   and the first step starts at `time`. The step is no longer than that interval. `jumps` says
   that the input jumps when the reading does, as it will if throttling lowers power. */
bool filter_start(Filter *filter, const SensorSettings *sensor, double step, double time,
                  double steady, bool jumps);
void filter_free(Filter *filter);

/* The reading over the next step if this were its input, in which it is linear, and the state that
   would follow. */
double filter_peek(const Filter *filter, double input, FilterState *after);

/* The same, and moves on. */
double filter_step(Filter *filter, double input);
