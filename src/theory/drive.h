/* A periodic slowdown h(t), and what it does to one job. Times are in cycles of the drive.

   Each clock of fleet/waveform.h reads S(t) = integral of (1 - sigma h) dt, and a stage that begins
   at t ends at S^-1(S(t) + its length). So one start follows from the last by an increasing map of
   the circle. */
#pragma once

#include "fleet/waveform.h"

enum { DRIVE_CELLS = 256 };

typedef struct {
    double reading[DRIVE_CELLS + 1]; /* S at the start of each cell, and at the cycle's end */
    double slowness[DRIVE_CELLS];    /* 1 / (1 - sigma h) */
    double mean_slowness;
    unsigned cell_at[DRIVE_CELLS + 1]; /* in which S reaches each even share of a cycle's gain */
} PeriodicClock;

typedef struct {
    const Waveform *waveform;
    double duty;
    const ClockSet *clock_set;
    double slowdown[DRIVE_CELLS]; /* constant within a cell */
    PeriodicClock clocks[MAX_CLOCKS];
} Drive;

/* Call this once `slowdown` is filled in. */
void drive_set_clocks(Drive *drive);

/* S(t), for t >= 0. */
static inline double drive_reading(const Drive *drive, unsigned which, double time)
{
    const PeriodicClock *clock = &drive->clocks[which];
    const int64_t cells = (int64_t)(time * DRIVE_CELLS), cycles = cells / DRIVE_CELLS;
    const double *at = &clock->reading[(uint64_t)cells % DRIVE_CELLS];
    return (double)cycles * clock->reading[DRIVE_CELLS] + at[0] +
           (time * DRIVE_CELLS - (double)cells) * (at[1] - at[0]);
}

/* When a stage that begins at `start` >= 0 ends, for a job with that unthrottled period. */
static inline double drive_stage_end(const Drive *drive, const Stage *stage, double period,
                                     double start)
{
    const double length = period * stage_share(drive->waveform, stage, drive->duty);
    if (stage->clock == WALL_CLOCK)
        return start + length;
    const PeriodicClock *clock = &drive->clocks[stage->clock];
    const double target = drive_reading(drive, stage->clock, start) + length;
    const int64_t parts = (int64_t)(target * clock->mean_slowness * DRIVE_CELLS);
    const int64_t cycles = parts / DRIVE_CELLS;
    const double rest = target - (double)cycles * clock->reading[DRIVE_CELLS];
    unsigned cell = clock->cell_at[(uint64_t)parts % DRIVE_CELLS];
    while (cell + 1 < DRIVE_CELLS && clock->reading[cell + 1] < rest)
        cell++;
    return (double)cycles + (double)cell / DRIVE_CELLS +
           (rest - clock->reading[cell]) * clock->slowness[cell];
}

/* How long an iteration that begins at `start` >= 0 lasts. */
static inline double drive_duration(const Drive *drive, double period, double start)
{
    double time = start;
    for (size_t k = 0; k < drive->waveform->count; k++)
        time = drive_stage_end(drive, &drive->waveform->stages[k], period, time);
    return time - start;
}

/* The unthrottled period of the job whose iteration from `start` lasts that many cycles. */
double drive_locked_period(const Drive *drive, double start, double cycles);
