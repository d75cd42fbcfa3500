/* Numbers as spreadsheets write them: "1234.5", "1.234,5", "1 234,5 kW". */
#pragma once

#include "text/delimited.h"
#include "text/units.h"

/* The decimal mark that `cell` proves its file to use, or 0: "1,234" could be either. */
char numeral_decimal_mark(const char *cell);

/* The decimal mark of a table, or 0. Reads up to `limit` rows ahead, to the first number in those
   columns that settles it, and comes back. */
char numeral_mark_ahead(RowReader *rows, const size_t *columns, size_t count, size_t limit);

/* Whether the cell starts like a number. */
bool numeral_starts(const char *cell);

/* Turns "1,234.5" into "1234.5". */
void numeral_remove_groups(char *cell, char decimal_mark);

/* Reads a cell whose number is in `unit` unless it names its own. `decimal_mark` is the file's,
   or 0 if nothing shows it. Digit groups are removed from the cell in place. */
bool numeral_parse(char *cell, char decimal_mark, Unit unit, UnitSet units, Quantity *quantity,
                   Error *error);
