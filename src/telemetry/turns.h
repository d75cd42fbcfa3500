/* Devices that take turns in a log with no index. */
#pragma once

#include "telemetry/series.h"

typedef struct {
    size_t count;
    double poll_gap; /* a longer step lies between two polls, and not between two rows of one */
} Turns;

#define ONE_TURN ((Turns){.count = 1, .poll_gap = INFINITY})

/* From rows that come in bursts. */
Turns turns_by_timing(const Series *series);

/* Whether the readings go round in a fixed pattern, and their times leave room for several devices.
   A cycle could make such a pattern too, so this is only a hint. */
bool may_take_turns(const Series *series, bool has_index);

/* The rows from `first` on that follow each other within `poll_gap`. */
size_t poll_length(const Series *series, size_t first, double poll_gap);

bool has_whole_times(const Series *series);
