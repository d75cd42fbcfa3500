/* The unit of a column: "Power (kW)", "power.draw [W]", "gpu-0[mW]", "time_ms", or a second row of
   the header. Fleet files, curves and logs all read it here. What is not understood is never taken
   for SI. */
#pragma once

#include "text/delimited.h"
#include "text/heading.h"
#include "text/units.h"

typedef enum {
    UNIT_ABSENT,
    UNIT_FOUND,
    UNIT_FOREIGN,   /* it seems to be a unit, but is not one of the set */
    UNIT_AMBIGUOUS, /* "mw" may be milliwatts or megawatts, or there are two that differ */
} HeadingUnit;

/* Looks in brackets, and at the words outside them. `unit` is SI unless one is found. */
HeadingUnit heading_unit(const char *heading, UnitSet units, Unit *unit);

/* The same, for those who can use only a unit that is absent or found. */
bool heading_read_unit(const char *heading, UnitSet units, Unit *unit, Error *error);

/* Whether the current row gives the units of the headings above it. */
bool is_row_of_units(const RowReader *rows);

/* A heading with its cell from such a row. */
Phrase heading_with_unit(const char *heading, const char *cell);

/* The current row's headings, with their units if a row of those follows, which is then read too.
   The caller frees them. NULL if memory is short. */
Phrase *read_headings(RowReader *rows);
