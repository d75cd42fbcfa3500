/* The weighted mean, deviation and drift of samples, as they come. */
#pragma once

#include "base/common.h"

/* For the drift, set `expected`, the weight of all samples to come, in a zeroed one. */
typedef struct {
    double expected, weight;
    double mean, squares; /* Welford's running form */
    double half_sum[2];
} RunningStats;

static inline void running_stats_add(RunningStats *stats, double value, double weight)
{
    const double half_weight = floor(stats->expected / 2);
    if (stats->weight < half_weight)
        stats->half_sum[0] += weight * value;
    else if (stats->weight >= stats->expected - half_weight)
        stats->half_sum[1] += weight * value;
    const double deviation = weight * (value - stats->mean);
    stats->weight += weight;
    stats->mean += deviation / stats->weight;
    stats->squares += deviation * (value - stats->mean);
}

static inline double running_stats_std(const RunningStats *stats)
{
    return sqrt(stats->squares / stats->weight);
}

/* The mean over the last half less that over the first. */
static inline double running_stats_drift(const RunningStats *stats)
{
    return (stats->half_sum[1] - stats->half_sum[0]) / greater(floor(stats->expected / 2), 1);
}

/* Whether the drift is more than a fleet with this floor shows by chance. */
static inline bool order_is_unsettled(const RunningStats *stats, double order_floor)
{
    return fabs(running_stats_drift(stats)) > 0.01 + lesser(order_floor, 0.1);
}

/* A ripple with this deviation moves the mean of 200 sparse samples by at most about 0.007. */
#define MAX_SPARSE_DEVIATION 0.045

/* Whether one sample a period is too few. What few jobs show by chance is no reason for more. */
static inline bool order_ripples(const RunningStats *stats, double order_floor)
{
    enum { FEWEST_TO_JUDGE = 8 };
    const double tolerable = square(greater(MAX_SPARSE_DEVIATION, order_floor));
    return stats->weight >= FEWEST_TO_JUDGE && stats->squares > tolerable * stats->weight;
}
