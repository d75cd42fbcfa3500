/* The load over a span of time, constant in pieces. A delay equation starts from such a function:
   the throttle senses u(t) for t < 0 during the first delay of a run. */
#pragma once

#include "base/common.h"

enum { MAX_PIECES = 256 };

/* What a stepper produces. Each piece begins where the one before it ends. */
typedef struct {
    double until[MAX_PIECES], load[MAX_PIECES], slowdown[MAX_PIECES];
    size_t count;
    double from;
} Pieces;

typedef struct {
    double until, load;
} HistoryPiece;

/* The load before time 0. The owner frees `pieces`. */
typedef struct {
    HistoryPiece *pieces; /* in order; the first reaches back for ever */
    size_t count, capacity;
    bool out_of_memory;
} History;

void history_append(History *history, double until, double load);

/* Appends what lies within `span` before the time `end`, which becomes the history's time 0. */
void history_record(History *history, const Pieces *pieces, double end, double span);

/* The mean load from `from` to `until`, at most 0. `cursor` starts at 0, and the spans move on. */
double history_mean(const History *history, double from, double until, size_t *cursor);
