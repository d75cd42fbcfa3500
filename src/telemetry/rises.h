/* Finds the rise of power that starts each iteration of a series, given its period roughly. */
#pragma once

#include "telemetry/series.h"

#define MIDDLE_LEVEL 0.5

typedef struct {
    double time;
    size_t sample;   /* the first after it */
    double score;    /* as a start: how long the power had been low, and a little of `high_for` */
    double high_for; /* in all, until the next start */
} Rise;

typedef struct {
    Rise *items;
    size_t count, capacity;
    double low, high;         /* the usual extremes of a cycle */
    double level;             /* of the threshold, from 0 at the one to 1 at the other */
    double lead;              /* the usual time by which they follow the rises through the middle */
    double each;              /* how many rises through the middle an iteration has */
    double shortest, longest; /* of an iteration; what takes another time is a pause or a stall */
} Rises;

/* `rises` starts zeroed, and the caller frees `items`. False if memory is short. */
bool find_rises(const Series *series, double period, double resolution, Rises *rises);
