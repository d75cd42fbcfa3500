/* The jobs at one point of a sweep.

   Job i has the period T_i, a waveform with the duty d_i, and swings by A_i, the difference of its
   two powers. The fleet's swing is A = sum of A_i, and a job's weight is w_i = A_i / A. */
#pragma once

#include "fleet/waveform.h"

/* A number for each job. One that all share takes no memory. */
typedef struct {
    const double *values; /* NULL if shared */
    double shared;
} PerJob;

static inline double of_job(PerJob column, size_t job)
{
    return column.values ? column.values[job] : column.shared;
}

typedef struct {
    size_t first, end;
} JobRange;

/* When jobs pause, start and stop; see schedule.h. All but `is_used` may be unset without it. */
typedef struct {
    bool is_used;
    PerJob pause_every, pause_counts_iterations, pause_length, pause_power;
    PerJob start, stop, idle_power;
    double measured_from, measured_until; /* the time over which the operating point is a mean */
    double power_range; /* in watts: how far pauses and idling can take the fleet from its base */
} Schedule;

enum { MAX_OWNED_COLUMNS = 40 };

typedef struct {
    size_t count;
    PerJob period, duty; /* with any padding that scattering adds to communication */
    PerJob unpadded_period;
    PerJob nominal_period; /* also without gap filling's overhead: the measure of throughput */
    PerJob jitter;
    PerJob compute_power, comm_power;
    PerJob weight;      /* w_i */
    double swing;       /* A */
    double mean_period; /* T */
    double base_power;  /* with no job computing; it includes the background and dummy work */
    double background;  /* the mean of the background load */

    /* Gap filling lifts each job's power to a floor with dummy work, which leaves a net swing. */
    double power_floor, dummy_power, net_swing;
    PerJob net_weight; /* a job's share of the net swing */
    double
        *ramp_levels; /* for each waveform: what a hold and ramps add to the mean level; or NULL */

    Waveform *waveforms; /* the fleet's own; the first one's `stages` holds those of all */
    size_t waveform_count;
    PerJob waveform; /* an index into them; if it has values, so has the duty */
    ClockSet clocks;
    bool is_two_level; /* every job */
    Schedule schedule;

    double cycle; /* the common period of a timetable; 0 without one */
    PerJob slot;  /* a time at which the timetable lets the job start */

    uint64_t seed;
    uint32_t *listed_index; /* each job's place in the user's order; NULL if it is the same */
    double *owned[MAX_OWNED_COLUMNS];
} Fleet;

/* A zeroed column that lasts as long as the fleet; NULL if memory is short. */
double *fleet_new_column(Fleet *fleet);
void fleet_free(Fleet *fleet);

static inline bool fleet_jitters(const Fleet *fleet)
{
    return fleet->jitter.values || fleet->jitter.shared > 0;
}

/* Whether jobs only ever compute and communicate. */
static inline bool only_two_levels(const Fleet *fleet)
{
    return fleet->is_two_level && !fleet->schedule.is_used;
}

/* Loops that are compiled for such jobs give the bits of the general ones. */
static inline bool takes_fast_path(const Fleet *fleet)
{
    return FAST_PATHS && only_two_levels(fleet);
}

static inline JobRange all_jobs(const Fleet *fleet)
{
    return (JobRange){.first = 0, .end = fleet->count};
}

static inline size_t job_listed_index(const Fleet *fleet, size_t job)
{
    return fleet->listed_index ? fleet->listed_index[job] : job;
}

static inline const Waveform *job_waveform(const Fleet *fleet, size_t job)
{
    return &fleet->waveforms[(size_t)of_job(fleet->waveform, job)];
}
