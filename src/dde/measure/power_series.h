/* Averages a load over bins of record.power_interval,

       u_n = the mean of u from n intervals to n + 1

   and gives each bin to whichever of the series, the spectrum and the grid limits want it. */
#pragma once

#include "control/tree.h"
#include "dde/history.h"
#include "signal/rule_meters.h"
#include "signal/welch.h"

typedef struct {
    double interval, duration;
    size_t bins, first_measured_bin;

    /* Any of these may be NULL. */
    double *watts, *slowdowns; /* a value for each bin */
    Welch *welch;
    LimitTracker *limits;
    RuleMeters *rules;

    size_t bin;            /* that is being filled */
    double load, slowdown; /* their integrals over it so far */
} PowerSeries;

void power_series_add(PowerSeries *series, const PowerSum *sum, const Pieces *pieces);

/* In place of the pieces, takes the integrals over each bin from `first` on. `slowdowns` may be
   NULL if the series keeps none. */
void power_series_set(PowerSeries *series, const PowerSum *sum, size_t first, const double *loads,
                      const double *slowdowns);
