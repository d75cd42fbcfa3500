/* The mean, deviation and drift of an order parameter that is sampled evenly over a run. */
#pragma once

#include "base/common.h"

/* Set `expected`, the number of samples to come, in a zeroed one. */
typedef struct {
    size_t expected, count;
    double mean, squares; /* Welford's running form */
    double half_sum[2];
} RunningStats;

static inline void running_stats_add(RunningStats *stats, double value)
{
    const size_t half = stats->expected / 2;
    if (stats->count < half)
        stats->half_sum[0] += value;
    else if (stats->count >= stats->expected - half)
        stats->half_sum[1] += value;
    const double deviation = value - stats->mean;
    stats->count++;
    stats->mean += deviation / (double)stats->count;
    stats->squares += deviation * (value - stats->mean);
}

static inline double running_stats_std(const RunningStats *stats)
{
    return sqrt(stats->squares / (double)stats->count);
}

/* The mean over the last half less that over the first. */
static inline double running_stats_drift(const RunningStats *stats)
{
    return (stats->half_sum[1] - stats->half_sum[0]) / (double)max_size(stats->expected / 2, 1);
}

/* Whether the drift is more than a fleet with this floor shows by chance. */
static inline bool order_is_unsettled(const RunningStats *stats, double order_floor)
{
    return fabs(running_stats_drift(stats)) > 0.01 + lesser(order_floor, 0.1);
}
