/* How far the jobs are in step: their order parameters, and the amplification of their swing. */
#pragma once

#include "telemetry/total_power.h"

/* With no total power, or no job that cycles, there are no times and no harmonics. */
typedef struct {
    UniformAxis times;
    size_t harmonics;
    double *series; /* for each time, each harmonic; for the caller to free */
    double mean[MAX_HARMONICS];
    double floor; /* what independent jobs would give */
    double amplification;
} FleetOrder;

/* False if memory is short. */
bool measure_order(FleetOrder *order, const LoggedJobs *jobs, const TotalPower *power);
