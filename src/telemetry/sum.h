/* Adds up devices that were read at different times, with no reading lost or blunted.

   The sum has a point for each poll: readings within half an interval of each other make one. Each
   device adds its nearest reading there. So the cost follows the readings, not the time that they
   span. */
#pragma once

#include "telemetry/devices.h"

typedef struct {
    Series series;    /* a device that is not logged at a poll counts as its mean */
    double *presence; /* at each poll, the share of the mean power that is logged */
    double mean;      /* the sum of the devices' means */
} DeviceSum;

/* Each device counts for its `gpus`. The interval and the gap are the longest of theirs. False if
   memory is short. The caller frees `series.samples` and `presence` even then. */
bool sum_devices(LoggedDevice *const *devices, size_t count, DeviceSum *sum);

/* The same for the devices of one job, which move together: those that are not logged at a poll
   count as the others do. The caller frees `samples`. */
bool sum_like_devices(LoggedDevice *const *devices, size_t count, Series *series);
