/* One step of the sensor of sensor_filter.h, which the CPU and the kernel share. */
#pragma once

#include "scenario/settings.h"

/* A poll this near to the start of a step, or of a run, falls on it. */
#define POLL_ROUNDING 1e-9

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
    GLOBAL double *inputs;       /* a ring of the last window_steps + 1 */
    size_t oldest;
    bool extrapolates; /* polls from earlier steps alone; see polled_input */
    FilterState state;
} SensorFilter;

static inline double through_lags(LOCAL const SensorFilter *filter, LOCAL FilterState *state,
                                  double input)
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
static inline double through_window(LOCAL const SensorFilter *filter, LOCAL FilterState *state,
                                    double input)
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
static inline double polled_input(LOCAL const SensorFilter *filter, LOCAL const double *recent,
                                  double input, double when)
{
    if (!filter->extrapolates)
        return input + (when - 0.5) * (input - recent[0]);
    const double newer = recent[0] - recent[1], older = recent[1] - recent[2];
    return recent[0] + (when + 0.5) * clamp(newer, lesser(older, 0), greater(older, 0));
}

static inline double through_hold(LOCAL const SensorFilter *filter, LOCAL FilterState *state,
                                  double input)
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

/* Returns the reading over the next step, and moves on. */
static inline double sensor_filter_step(LOCAL SensorFilter *filter, double input)
{
    const double lagged = through_lags(filter, &filter->state, input);
    const double average = through_window(filter, &filter->state, lagged);
    filter->inputs[filter->oldest] = lagged;
    filter->oldest = filter->oldest == filter->window_steps ? 0 : filter->oldest + 1;
    return through_hold(filter, &filter->state, average);
}
