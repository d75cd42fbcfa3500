/* The iteration in a series of power: its period, its two levels, and its phase over time. */
#pragma once

#include "telemetry/series.h"

typedef struct {
    double time;
    double number; /* of iterations since the first of its run */
    size_t run;    /* a pause, or a gap that cannot be counted across, starts another */
} Beat;

typedef struct {
    /* All NaN if there is no cycle. */
    double period, duty, high, low, jitter;
    double mean;      /* power, while it cycles */
    char reason[160]; /* why there is none */
    size_t iterations;
    double active; /* the share of the series' time that it cycles for */
    Beat *beats;
    size_t beat_count;

    double resolution; /* the interval, or the time for which a reading is held if that is longer */
    bool is_rounded;   /* it lingers between its levels, as an averaged or aliased signal does */
    bool is_partial;   /* it was found only in a part of the series */
    double slower;     /* the period of a longer and stronger cycle, or NaN */
} Cycle;

enum { FEW_ITERATIONS = 20 };

typedef struct {
    double least, most;
} PeriodRange;

/* False if memory is short. The caller frees `beats`. */
bool find_cycle(const Series *series, PeriodRange range, Cycle *cycle);

/* The same, in just the series as it is. */
bool cycle_within(const Series *series, PeriodRange range, Cycle *cycle);

/* Forgets the cycle, and says why. */
void reject_cycle(Cycle *cycle, const char *format, ...) PRINTF_LIKE(2, 3);

typedef struct {
    double cycles; /* whole at the start of computing; NaN while the job does not cycle */
    size_t run;
} Phase;

/* `cursor` starts at 0, and the times rise. */
Phase phase_at(const Cycle *cycle, double time, size_t *cursor);
