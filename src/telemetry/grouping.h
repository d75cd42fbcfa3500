/* Groups devices by the cycles that they share. The clearest device of those left leads each group.
   Then the sum of those with no cycle is searched, as it may show one that none shows alone. */
#pragma once

#include "telemetry/devices.h"

typedef struct {
    double period;
    size_t job; /* NO_JOB, for the caller to set */
} DeviceGroup;

/* Sets the `job` of each device that has a group to that group's place in `groups`, which has room
   for `count`. A faint cycle that no other device shares is rejected. Reorders the list. False if
   memory is short. */
bool group_devices(LoggedDevice **devices, size_t count, PeriodRange periods, int threads,
                   DeviceGroup *groups);
