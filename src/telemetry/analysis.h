/* From logs of power to devices, jobs, and what the fleet does. */
#pragma once

#include "scenario/scenario.h"
#include "signal/limits.h"
#include "telemetry/job_map.h"
#include "telemetry/pair.h"

#define NO_JOB SIZE_MAX
enum { MAX_PAIRED_JOBS = 128 };

typedef struct {
    char *const *paths; /* "-" is standard input */
    size_t path_count;
    const char *map_path; /* may be NULL */
    Overrides overrides;
    PeriodRange periods;
    double percentile;
    const Scenario *scenario; /* for its limits and record keys */
    int threads;
} Inquiry;

typedef struct {
    Cycle cycle;
    double mean_power;
    size_t job;
} Reading;

typedef struct {
    char name[128];
    size_t devices, first_device;
    double gpus;   /* all of them, logged or not */
    bool is_given; /* by the map */
    Series series; /* the power of all its GPUs */
    Cycle cycle;
} Job;

/* Evenly spaced times, counted from the first reading. */
typedef struct {
    double start, step;
    size_t count;
} Ticking;

static inline double tick_time(Ticking ticking, size_t index)
{
    return ticking.start + (double)index * ticking.step;
}

/* The fleet as a whole. What cannot be known is NaN, and its array NULL. */
typedef struct {
    Settings settings; /* the limits and record keys, resolved */
    Ticking power_times, order_times, minutes;
    double *power;
    double power_mean, power_std, power_peak;
    LimitMeasures measures;
    double *density, frequency_step;
    size_t frequencies;
    double *order; /* for each time, each harmonic */
    double mean_order[MAX_HARMONICS], order_floor, amplification;
    double *device_percentiles; /* for each minute, each device */
    double *percentiles;
} Totality;

typedef struct {
    LogFacts *logs;
    size_t log_count;
    double origin; /* the time of the first reading, as the logs give it */
    bool has_times;
    Devices devices;
    Reading *readings; /* one for each device */
    Job *jobs;
    size_t job_count, cycling_jobs;
    Pair *pairs;
    size_t pair_count;
    Totality fleet;
    double percentile;
    Warnings warnings;
} Analysis;

/* Free the analysis even if this fails. */
bool analyze(Analysis *analysis, const Inquiry *inquiry, Error *error);
void analysis_free(Analysis *analysis);

/* How many GPUs a logged device stands for. */
static inline double device_scale(const Analysis *analysis, size_t device)
{
    const size_t job = analysis->readings[device].job;
    return job == NO_JOB ? 1 : analysis->jobs[job].gpus / (double)analysis->jobs[job].devices;
}

/* The steps of `analyze`, in order. Those with no Error are false if memory is short. */
bool read_logs(Analysis *analysis, const Inquiry *inquiry, Error *error);
bool form_jobs(Analysis *analysis, const JobMap *map, const Inquiry *inquiry, Error *error);
bool measure_power(Analysis *analysis, const Scenario *scenario, Error *error);
bool measure_order(Analysis *analysis);
bool measure_minutes(Analysis *analysis);
void warn_of_readings(Analysis *analysis);
