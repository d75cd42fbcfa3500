/* Picks the columns of power from among a log's other readings. */
#pragma once

#include "telemetry/roles.h"

typedef struct {
    ColumnSet set;
    Unit units[MAX_CELLS];
    bool are_guessed, unit_assumed;
    bool are_unlike;      /* in their headings, so they may not all be devices */
    bool may_be_averaged; /* as nvidia-smi's power.draw is */
} PowerColumns;

bool power_columns_find(PowerColumns *power, const LogLayout *layout, const ColumnRoles *roles,
                        const LogOverrides *overrides, Error *error);
