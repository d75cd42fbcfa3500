/* What lies between the power and the throttle, after the dead time: first-order lags, then a
   moving average, then a sample-and-hold. Their response to e^(lambda t) is

       F = m(lambda window) m(lambda poll) / product of (1 + lambda lag),    m(x) = (1 - e^(-x)) / x
 */
#pragma once

#include "scenario/settings.h"

#include <complex.h>

/* Whether there is nothing but the dead time. */
bool sensor_is_bare(const SensorSettings *sensor);

/* The response to e^(lambda t), without the dead time or the hold's aliases. */
double complex sensor_response(const SensorSettings *sensor, double complex lambda);

/* A bound on |F| at this angular frequency and all above. */
double sensor_gain_bound(const SensorSettings *sensor, double frequency);

/* A bound on how fast the phase of F falls, at this frequency and all above. At 0 it is the mean
   delay that the sensor adds. */
double sensor_group_delay(const SensorSettings *sensor, double frequency);

/* How long an input goes on mattering, to nine digits. */
double sensor_memory(const SensorSettings *sensor);
