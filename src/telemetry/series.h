/* Readings of power over time, as uneven as the logger left them. */
#pragma once

#include "base/curve.h"
#include "base/quantile.h"

#include <stdlib.h>

typedef struct {
    Knot *samples; /* x is the time, and y the power */
    size_t count, capacity;
    double interval; /* the usual time between samples */
    double gap;      /* a longer time than this between two is a gap */
} Series;

/* False if memory is short. */
bool series_add(Series *series, double time, double power);

/* Sorts by time, keeping the order of samples at one time. False if memory is short. */
bool series_sort(Series *series);

/* Sets the interval, and the gap unless `gap` is above 0. */
void series_measure(Series *series, double gap);

/* Between its neighbours; NaN in a gap or beyond the ends. `cursor` starts at 0, and the times
   rise. */
double series_at(const Series *series, double time, size_t *cursor);

double series_mean(const Series *series);

static inline double series_end(const Series *series)
{
    return series->samples[series->count - 1].x;
}

static inline double series_span(const Series *series)
{
    return series_end(series) - series->samples->x;
}

/* The time between a sample and the one before. */
static inline double series_step(const Series *series, size_t i)
{
    return series->samples[i].x - series->samples[i - 1].x;
}

/* A series that is derived from logs may have this many points, however few their readings. */
#define SPARE_POINTS 1e6

/* Evenly spaced times or frequencies. */
typedef struct {
    double start, step;
    size_t count;
} UniformAxis;

static inline double uniform_at(UniformAxis axis, size_t index)
{
    return axis.start + (double)index * axis.step;
}
