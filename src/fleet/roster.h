/* The jobs that a fleet file lists. */
#pragma once

#include "base/error.h"
#include "scenario/settings.h"

typedef enum {
    COLUMN_PERIOD,
    COLUMN_DUTY,
    COLUMN_COMPUTE_POWER,
    COLUMN_COMM_POWER,
    COLUMN_JITTER,
    COLUMN_PHASE,
    JOB_COLUMNS
} JobColumn;

typedef struct {
    size_t jobs;
    double *columns[JOB_COLUMNS]; /* one value a job; NULL if the file lacks the column */

    /* Enough to check a point, and to find its mean period, without visiting the jobs. */
    struct {
        double least, most;
        double sum, sum_over_period;
    } summary[JOB_COLUMNS];
    double total_rate;
} Roster;

/* Parses the text of a fleet file. `name` is what messages call it. */
bool roster_parse(Roster *roster, const char *text, const char *name, Warnings *warnings,
                  Error *error);
void roster_free(Roster *roster);

/* HAS_DUTY and so on. */
unsigned roster_columns(const Roster *roster);

/* Checks the file against the keys that fill its missing columns, and sets `jobs` and `period`. */
bool roster_describe(const Roster *roster, FleetSettings *fleet, Error *error);

/* The power with every job computing. `roster` may be NULL. */
double fleet_peak_power(const Roster *roster, const FleetSettings *fleet);
