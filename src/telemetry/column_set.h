/* Some of a log's columns, as users name them and as messages do. */
#pragma once

#include "telemetry/log_layout.h"
#include "text/words.h"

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
