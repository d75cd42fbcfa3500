/* Picks the columns of power from among a log's other readings: a known tool's by their exact
   names, and any other table's by what their headings and cells say. */
#pragma once

#include "telemetry/roles.h"

typedef struct {
    ColumnSet set;
    Unit units[MAX_CELLS];
    /* For each column, its device among those of a row. Columns that repeat one share it. */
    size_t device_of[MAX_CELLS], device_count;
    bool are_guessed, unit_assumed;
    bool are_unlike;      /* in their headings, so they may not all be devices */
    bool may_be_averaged; /* as nvidia-smi's power.draw is */
} PowerColumns;

bool heading_says_power(const char *heading);

bool power_columns_find(PowerColumns *power, const LogLayout *layout, const ColumnRoles *roles,
                        const LogOverrides *overrides, Error *error);
