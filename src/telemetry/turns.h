/* Devices that take turns in a log with no index. */
#pragma once

#include "telemetry/series.h"

typedef struct {
    size_t count;
    double pause; /* a longer step lies between two polls, and not between two rows of one */
} Turns;

#define ONE_TURN ((Turns){.count = 1, .pause = INFINITY})

/* From rows that come in bursts. */
Turns turns_by_timing(const Series *series);

/* From readings that go round in a fixed pattern. A cycle could too, so this is only a hint. */
size_t turns_by_values(const Series *series);

/* The rows from `first` on that follow each other within the pause. */
size_t poll_length(const Series *series, size_t first, double pause);

bool has_whole_times(const Series *series);
