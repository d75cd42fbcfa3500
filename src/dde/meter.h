/* Takes the load and the slowdown as a stepper produces them, and keeps their statistics, series
   and spectrum. It never acts back on the stepper. */
#pragma once

#include "dde/past.h"
#include "signal/limits.h"
#include "signal/welch.h"

enum { MAX_PIECES = 256 };

/* Stretches of time over which both are constant. Each begins where the one before it ends. */
typedef struct {
    size_t count;
    double until[MAX_PIECES], load[MAX_PIECES], slowdown[MAX_PIECES];
} Pieces;

/* Integrals over the measured time. Loads are taken less `reference`, so that little cancels. */
typedef struct {
    double time, load, load_squared, slowdown, over_cap;
    double peak;
} Totals;

typedef struct {
    double transient, duration;
    double reference;
    double cap;    /* as a load */
    double sliver; /* a piece this short is rounding, not a peak */
    double interval;
    size_t bins, first_measured_bin;
    double *load_series, *slowdown_series; /* a value for each bin; either may be NULL */
    Welch *welch;                          /* may be NULL */
    LimitTracker *watch;                   /* may be NULL */

    Past *legacy; /* the end of the run, for the next of a continuation; may be NULL */
    double legacy_span;
    bool out_of_memory;

    double now;
    Totals totals;
    size_t bin;
    double bin_load, bin_slowdown;
} Meter;

void meter_add(Meter *meter, const Pieces *pieces);
