/* The jobs that a fleet file lists. */
#pragma once

#include "base/error.h"
#include "fleet/job_names.h"
#include "fleet/waveform.h"

typedef enum {
    COLUMN_PERIOD,
    COLUMN_DUTY,
    COLUMN_COMPUTE_POWER,
    COLUMN_COMM_POWER,
    COLUMN_JITTER,
    COLUMN_PHASE,
    COLUMN_PRIORITY,
    COLUMN_PAUSE_EVERY, /* INFINITY for never */
    COLUMN_PAUSE_LENGTH,
    COLUMN_PAUSE_POWER, /* INFINITY for the job's comm_power */
    COLUMN_START,
    COLUMN_STOP, /* INFINITY for never */
    COLUMN_IDLE_POWER,
    COLUMN_DOMAIN, /* an index into `domains` */
    /* These two follow from a row's cells, and have no heading. */
    COLUMN_WAVEFORM, /* 0 for two levels; else one more than an index into `waveforms` */
    COLUMN_PAUSE_COUNTS_ITERATIONS,
    JOB_COLUMNS
} JobColumn;

enum { MAX_PRIORITIES = 64, MAX_NAMED_DOMAINS = 8192 };

typedef struct {
    char *name;
    size_t line; /* where it first stands */
} NamedDomain;

typedef struct {
    size_t jobs;
    double *columns[JOB_COLUMNS]; /* one value a job; NULL if the file lacks the column */

    /* Enough to check a point, and to find its mean period, without visiting the jobs. */
    struct {
        double least, most;
        double sum, sum_over_period;
    } summary[JOB_COLUMNS];
    double total_rate;
    double stage_rate;              /* the stages that all jobs pass in a second */
    double shortest_pause_interval; /* of those given as a time */

    Waveform *waveforms;
    size_t waveform_count;
    ClockSet clocks;

    double priorities[MAX_PRIORITIES]; /* those that occur, lowest first */
    size_t priority_count;
    NamedDomain *domains;
    size_t domain_count;
    JobNames names;
} JobTable;

void job_table_free(JobTable *table);

/* The place of a job's priority in `priorities`. */
unsigned job_table_priority_rank(const JobTable *table, size_t job);

/* HAS_DUTY and so on. */
unsigned job_table_columns(const JobTable *table);

/* Checks the file against the keys that fill its missing columns, and sets `jobs` and `period`. */
bool job_table_describe(const JobTable *table, FleetSettings *fleet, Error *error);

/* The power with every job computing. `table` may be NULL. */
double fleet_peak_power(const JobTable *table, const FleetSettings *fleet);
