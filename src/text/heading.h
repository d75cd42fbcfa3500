/* What a column's heading says: "Power (kW)", "power.draw [W]", "gpu-0[mW]", "time_ms". */
#pragma once

#include "text/units.h"
#include "text/words.h"

/* Whether it contains one of the words, in any letter case. The list ends with NULL. */
bool heading_mentions(const char *heading, const char *const *words);

/* Whether it has one of the words whole: "min" is in "min_power", but not in "minute". */
bool heading_has_word(const char *heading, const char *const *words);

/* What comes before any bracket. */
Phrase heading_without_unit(const char *heading);

typedef enum {
    UNIT_ABSENT,
    UNIT_FOUND,
    UNIT_FOREIGN,   /* in brackets, and of another dimension */
    UNIT_AMBIGUOUS, /* "mw" may be milliwatts or megawatts */
} HeadingUnit;

/* Looks in brackets, or else at the last word. `unit` is SI unless one is found. */
HeadingUnit heading_unit(const char *heading, UnitSet units, Unit *unit);
