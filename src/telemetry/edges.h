/* Finds where each iteration of a series starts, given its period roughly. */
#pragma once

#include "telemetry/series.h"

typedef struct {
    double time;
    size_t sample; /* the first after it */
    double claim;  /* to be the start: how long the power had been low, and a little of how long it
                      stays high */
    double high_for; /* in all, until the next start */
} Start;

typedef struct {
    Start *items;
    size_t count, room;
    size_t rises;     /* of which the starts are some */
    double low, high; /* the usual extremes of a cycle; the threshold is midway */
} Starts;

/* The caller frees `items`. False if memory is short. */
bool find_starts(const Series *series, double period, Starts *starts);
