/* Tools repeat their header, and so do files that are joined end to end. A later one may have other
   units, which then hold, or other columns, which are refused. */
#pragma once

#include "telemetry/power_columns.h"

/* Whether a row that could not be read is a header or a remark, and not damaged data. */
bool is_row_of_words(const RowReader *rows, const LogLayout *layout);

/* Changes the units in `roles` and `power` to those of such a row, if it gives any. */
bool follow_header(const RowReader *rows, const LogLayout *layout, const LogOverrides *overrides,
                   ColumnRoles *roles, PowerColumns *power, Error *error);
