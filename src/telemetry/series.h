/* Readings of power over time, as uneven as the logger left them. */
#pragma once

#include "base/curve.h"
#include "base/quantile.h"

typedef struct {
    Knot *samples; /* x is the time, and y the power */
    size_t count, room;
    double interval; /* the usual time between samples */
    double gap;      /* a longer time than this between two is a gap */
} Series;

/* False if memory is short. */
bool series_add(Series *series, double time, double power);

/* Sorts by time, keeping the order of samples at one time. False if memory is short. */
bool series_sort(Series *series);

/* Sets the interval, and the gap unless `gap` is above 0. False if memory is short. */
bool series_measure(Series *series, double gap);

/* Between its neighbours; NaN in a gap or beyond the ends. `cursor` starts at 0, and the times
   rise. */
double series_at(const Series *series, double time, size_t *cursor);

double series_mean(const Series *series);
