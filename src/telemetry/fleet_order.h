/* How far the jobs are in step: their order parameters, and the amplification of their swing. */
#pragma once

#include "telemetry/total_power.h"

/* With no total power, or no job that cycles, there are no times and no harmonics. The caller frees
   the arrays. */
typedef struct {
    double *times; /* the multiples of record.interval at which the total is known */
    size_t time_count, harmonics;
    double *series; /* for each time, each harmonic */
    double mean[MAX_HARMONICS];
    double floor; /* what independent jobs would give */
    double amplification;
} FleetOrder;

/* False if memory is short. */
bool measure_order(FleetOrder *order, const LoggedJobs *jobs, const TotalPower *power);
