/* Finds the rise of power that starts each iteration of a series, given its period roughly. */
#pragma once

#include "telemetry/series.h"

#define MIN_ITERATION 0.6 /* periods */

typedef struct {
    double time;
    size_t sample;   /* the first after it */
    double score;    /* as a start: how long the power had been low, and a little of `high_for` */
    double high_for; /* in all, until the next start */
} Rise;

typedef struct {
    Rise *items;
    size_t count, capacity;
    size_t found;     /* before those that start no iteration were dropped */
    double low, high; /* the usual extremes of a cycle; the threshold is midway */
} Rises;

/* `rises` starts zeroed, and the caller frees `items`. False if memory is short. */
bool find_rises(const Series *series, double period, Rises *rises);
