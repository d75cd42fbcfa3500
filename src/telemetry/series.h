/* Readings of power over time, as uneven as the logger left them. Gaps part them into stretches. */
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

/* Sets the interval, which is 0 for a lone reading, and the gap unless `gap` is above 0. */
void series_measure(Series *series, double gap);

/* The first sample from `first` on that is not before the time, or else the count. It costs the
   logarithm of the distance. */
size_t series_seek(const Series *series, double time, size_t first);

/* Between its neighbours; NaN in a gap or beyond the ends. `cursor` starts at 0, and the times
   rise. */
double series_at(const Series *series, double time, size_t *cursor);

/* Moves `stretch`, which starts zeroed, to the next run of samples with no gap. It shares the
   series' memory. False after the last. */
bool series_next_stretch(const Series *series, Series *stretch);

/* The time that its readings stand for, which leaves out the gaps. */
double series_duration(const Series *series);

double series_mean(const Series *series);

typedef enum { OF_TIME, OF_POWER, OF_POWER_STEP } SeriesPart;

/* From an even sample of the readings, without the missing ones. */
double series_quantile(const Series *series, SeriesPart part, double share);

/* Drops the missing readings of a sorted series, which it adds to `missing`, and all but the
   highest at one time. Returns how many of the latter differed from it. */
size_t series_keep_readings(Series *series, size_t *missing);

/* The standard deviation of noise. For normal noise, the median step is 0.954 of it. */
static inline double series_noise(const Series *series)
{
    return series_quantile(series, OF_POWER_STEP, 0.5) / 0.954;
}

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

typedef struct {
    double from, until;
} TimeSpan;

/* The time that a reading stands for: halfway to each neighbour, or half an interval into a gap. */
static inline TimeSpan series_hold(const Series *series, size_t i)
{
    const Knot *at = &series->samples[i];
    const double edge = lesser(series->interval, series->gap) / 2;
    TimeSpan hold = {at->x - edge, at->x + edge};
    if (i > 0 && at->x - at[-1].x <= series->gap)
        hold.from = (at[-1].x + at->x) / 2;
    if (i + 1 < series->count && at[1].x - at->x <= series->gap)
        hold.until = (at->x + at[1].x) / 2;
    return hold;
}

static inline double series_hold_time(const Series *series, size_t i)
{
    const TimeSpan hold = series_hold(series, i);
    return hold.until - hold.from;
}

/* The step at which to take even samples. A brief burst of fast readings must not set it for a long
   log. */
static inline double series_even_step(const Series *series)
{
    return greater(series->interval, series_duration(series) / (8 * (double)series->count));
}

static inline size_t series_even_steps(const Series *stretch, double step)
{
    return (size_t)(series_span(stretch) / step + 0.5) + 1;
}

/* The reading nearest to that long after the first: one interpolated between two would lose part of
   the swing. `cursor` starts at 0, and the times rise. */
static inline double series_nearest(const Series *stretch, double after, size_t *cursor)
{
    const double time = stretch->samples->x + after;
    while (*cursor + 1 < stretch->count && series_hold(stretch, *cursor).until < time)
        ++*cursor;
    return stretch->samples[*cursor].y;
}

/* Evenly spaced times or frequencies. */
typedef struct {
    double start, step;
    size_t count;
} UniformAxis;

static inline double uniform_at(UniformAxis axis, size_t index)
{
    return axis.start + (double)index * axis.step;
}
