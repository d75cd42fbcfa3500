#include "control/sensor.h"

/* After this many time constants, a lag has forgotten its input to nine digits. */
#define LAG_MEMORY 21

bool sensor_is_bare(const SensorSettings *sensor)
{
    return sensor_group_delay(sensor, 0) == 0;
}

/* (1 - e^(-x)) / x: the mean over a span, which both the window and the hold are. */
static double complex span_mean(double complex x)
{
    return cabs(x) < 1e-5 ? 1 - x / 2 : (1 - cexp(-x)) / x;
}

double complex sensor_response(const SensorSettings *sensor, double complex lambda)
{
    if (sensor_is_bare(sensor))
        return 1;
    double complex response = span_mean(lambda * sensor->window) * span_mean(lambda * sensor->poll);
    for (size_t i = 0; i < sensor->lags.count; i++)
        response /= 1 + lambda * sensor->lags.values[i];
    return response;
}

double sensor_gain_bound(const SensorSettings *sensor, double frequency)
{
    double bound =
        1 / (greater(frequency * sensor->window / 2, 1) * greater(frequency * sensor->poll / 2, 1));
    for (size_t i = 0; i < sensor->lags.count; i++)
        bound /= sqrt(1 + square(frequency * sensor->lags.values[i]));
    return bound;
}

double sensor_group_delay(const SensorSettings *sensor, double frequency)
{
    double group_delay = (sensor->window + sensor->poll) / 2;
    for (size_t i = 0; i < sensor->lags.count; i++)
        group_delay += sensor->lags.values[i] / (1 + square(frequency * sensor->lags.values[i]));
    return group_delay;
}

double sensor_memory(const SensorSettings *sensor)
{
    double memory = sensor->window + sensor->poll;
    for (size_t i = 0; i < sensor->lags.count; i++)
        memory += LAG_MEMORY * sensor->lags.values[i];
    return memory;
}
