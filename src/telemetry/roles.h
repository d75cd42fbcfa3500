/* Which columns of a log hold the time, the device and the power, and in what units. */
#pragma once

#include "telemetry/sheet.h"
#include "text/units.h"
#include "text/words.h"

/* What the user says, in place of what would be worked out. NULL or 0 for nothing. Columns are
   comma-separated headings, patterns or numbers from 1, or "none". */
typedef struct {
    const char *time, *device, *power;
    const char *unit, *time_unit;
    char decimal_mark;
    double interval, gap;
    size_t turns; /* devices that take turns in a log with no index */
} Overrides;

typedef struct {
    size_t count, at[MAX_CELLS];
} ColumnSet;

typedef struct {
    size_t time, date; /* or NO_COLUMN */
    Unit time_unit;
    ColumnSet device, power;
    Unit units[MAX_CELLS]; /* of each of `power` */
    bool unit_assumed, power_guessed;
    bool columns_unlike;  /* so they may not all be devices */
    bool may_be_averaged; /* nvidia-smi's power.draw */
} Roles;

bool roles_find(Roles *roles, const Sheet *sheet, const Overrides *overrides, Error *error);

/* "'power.draw [W]'", or "column 3" without a header. */
Phrase column_title(const Sheet *sheet, size_t column);

/* For roles.c and power_column.c. */
bool columns_named(ColumnSet *set, const Sheet *sheet, const char *list, const char *option,
                   Error *error);
bool column_is_taken(const Roles *roles, size_t column);
bool find_power(Roles *roles, const Sheet *sheet, const Overrides *overrides, Error *error);
