/* Whether a device runs a job that is already known. */
#pragma once

#include "telemetry/devices.h"

/* `series` and `cycle` are those of the job's clearest device, or the mean of several. The device
   needs no cycle of its own: one too weak or noisy to show it alone still follows the job's. */
bool runs_job(const Device *device, const Series *series, const Cycle *cycle);
