/* The iteration in a series of power: its period, its two levels, and its phase over time. */
#pragma once

#include "telemetry/timing.h"

typedef struct {
    /* All NaN if there is no cycle. */
    double period, duty, high, low, jitter;
    double mean;      /* power, while it cycles */
    char reason[160]; /* why there is none */
    size_t iterations;
    double active; /* the share of the logged time that it cycles for */
    IterationStart *starts;
    size_t start_count;
    double lead; /* the phase at those, if another rise than that to computing times them best */

    double resolution; /* the interval, or the time for which a reading is held if that is longer */
    bool is_rounded;   /* it lingers between its levels, as an averaged or aliased signal does */
    bool is_partial;   /* it was found only in a part of the series */
    double slower;     /* the period of a longer cycle that is taken for pauses, or NaN */
} Cycle;

enum { FEW_ITERATIONS = 20 };

/* A cycle of more seconds than this may be a rhythm of pauses. */
#define LONG_ITERATION 15.0

typedef struct {
    double min, max;
    bool is_given; /* by the user, who then knows that a long cycle is no rhythm of pauses */
} PeriodRange;

/* Finds the one cycle that fits the whole series. False if memory is short. The caller frees
   `starts`. */
bool cycle_measure(const Series *series, PeriodRange range, Cycle *cycle);

static inline bool has_cycle(const Cycle *cycle)
{
    return !isnan(cycle->period);
}

/* 0 if there is no cycle. */
static inline double cycle_swing(const Cycle *cycle)
{
    return has_cycle(cycle) ? cycle->high - cycle->low : 0;
}

static inline double time_cycling(const Cycle *cycle)
{
    return has_cycle(cycle) ? (double)cycle->iterations * cycle->period : 0;
}

/* Forgets the cycle, and says why. */
void cycle_reject(Cycle *cycle, const char *format, ...) PRINTF_LIKE(2, 3);

typedef struct {
    double cycles; /* whole at the start of computing; NaN while the job does not cycle */
    size_t stretch;
} CyclePhase;

/* `cursor` starts at 0, and the times rise. */
CyclePhase cycle_phase(const Cycle *cycle, double time, size_t *cursor);
