/* What kind of thing a cell of a log holds. */
#pragma once

#include "base/common.h"

typedef enum {
    HOLDS_NOTHING, /* empty, "-", "N/A", "[Not Supported]" */
    HOLDS_NUMBER,
    HOLDS_WATTS, /* a number that says so */
    HOLDS_STAMP,
    HOLDS_DATE, /* with no time */
    HOLDS_WORDS,
    CELL_KINDS
} CellKind;

CellKind cell_kind(const char *cell);

/* Whether two words are one cell: "GPU 0", "46.19 W", "power [W]", or a date with its time. */
bool cells_belong_together(const char *first, const char *second, size_t column);
