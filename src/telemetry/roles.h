/* Which columns of a log say when a row was read, and from which device. */
#pragma once

#include "telemetry/log_layout.h"
#include "text/units.h"

typedef struct {
    size_t count, at[MAX_CELLS];
} ColumnSet;

/* `list` has comma-separated headings, patterns or numbers from 1, or is "none". */
bool columns_named(ColumnSet *set, const LogLayout *layout, const char *list, const char *option,
                   Error *error);

/* "'power.draw [W]'", or "column 3" without a header. */
Phrase column_title(const LogLayout *layout, size_t column);

/* The titles of a set, or of every column if it is NULL. */
Phrase column_titles(const LogLayout *layout, const ColumnSet *set);

/* What the user says, in place of what would be worked out. NULL or 0 for nothing. */
typedef struct {
    const char *time, *device, *power; /* for columns_named */
    const char *unit, *time_unit;
    char decimal_mark;
    double interval, gap;
    size_t turns; /* devices that take turns in a log with no index */
} LogOverrides;

typedef struct {
    size_t time, date; /* or NO_COLUMN */
    Unit time_unit;
    bool has_serial_days; /* as a spreadsheet counts them */
    ColumnSet device;
    size_t partition;      /* it tells apart the partitions of a device; or NO_COLUMN */
    size_t partition_name; /* it may name a partition as if it were a device; or NO_COLUMN */
} ColumnRoles;

bool roles_find(ColumnRoles *roles, const LogLayout *layout, const LogOverrides *overrides,
                Error *error);

bool column_has_role(const ColumnRoles *roles, size_t column);
