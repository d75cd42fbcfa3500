/* A percentile of each device's readings in each minute. Meta found the 70th of a power supply's
   closest to true rack power (Ardestani et al., arXiv:2605.24461). */
#pragma once

#include "telemetry/devices.h"

typedef struct {
    double percentile;
    UniformAxis starts; /* none if the logs are nearly all gap */
    double *of_devices; /* for each minute, each device */
    double *total;
} MinutePercentiles;

/* The caller sets `percentile`, and frees the arrays. The minutes are those of the logs' own clock,
   which reads `origin` at time 0. False if memory is short. */
bool measure_minutes(MinutePercentiles *minutes, const LoggedDevices *devices, double origin);
