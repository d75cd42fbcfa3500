/* The sensor on the grid: the mean of its input over each step goes in, and the mean of its reading
   comes out. It is second order, with no setting rounded to the step. In turn,

       each lag:    dy/dt = (input - y) / lag
       the window:  y(t) = the mean of its input from t - window to t
       the hold:    y(t) = its input at the latest whole multiple of the polling interval */
#pragma once

#include "control/sensor.h"
#include "dde/grid/sensor_step.h"

/* Starts as if the input had always been `steady`. Polls come at whole multiples of their interval,
   and the first step starts at `time`. The step is no longer than that interval. `jumps` says
   that the input jumps when the reading does, as it will if throttling lowers power.
   The caller frees `inputs`. False if memory is short. */
bool sensor_filter_init(SensorFilter *filter, const SensorSettings *sensor, double step,
                        double time, double steady, bool jumps);

/* The reading over the next step if this were its input, in which it is linear, and the state that
   would follow. */
double sensor_filter_peek(const SensorFilter *filter, double input, FilterState *after);
