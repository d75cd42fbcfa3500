/* Finds a fleet file's header among its title rows, and with it the delimiter and the units. */
#pragma once

#include "fleet/job_table.h"
#include "scenario/keys.h"
#include "text/delimited.h"

/* A file may have each JobColumn that has a heading, and these too. */
enum {
    COLUMN_JOB_COUNT = JOB_COLUMNS,
    COLUMN_SHARES,
    COLUMN_LEVELS,
    COLUMN_SUSCEPTIBILITY,
    COLUMN_NAME,
    FILE_COLUMNS,
};

typedef struct {
    size_t width;              /* cells in the header */
    size_t cell[FILE_COLUMNS]; /* where each column is, or NO_COLUMN */
    Unit unit[FILE_COLUMNS];
} FleetHeader;

extern const char *const column_names[FILE_COLUMNS];

/* The key whose units and range a numeric column shares. */
const Key *column_key(size_t column);

/* Whether a cell is the heading of that column. */
bool is_column_heading(const char *cell, size_t column);

/* Files joined end to end repeat their header. This takes the units of the one that is the current
 * row. */
bool fleet_header_repeat(FleetHeader *header, RowReader *rows, Error *error);

/* Leaves `rows` at the end of the header. */
bool fleet_header_find(FleetHeader *header, RowReader *rows, const char *text, const char *name,
                       Warnings *warnings, Error *error);
