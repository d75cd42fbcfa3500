#include "telemetry/repeated_header.h"

#include "telemetry/tools.h"
#include "text/heading_unit.h"
#include "text/numeral.h"

/* A unit in brackets may differ. */
static bool has_same_name(const char *cell, const LogColumn *column)
{
    if (column->labelled.text[0])
        return strncmp(cell, column->written, sizeof column->written - 1) == 0;
    return is_field(cell, heading_without_unit(column->written).text);
}

bool is_row_of_words(const RowReader *rows, const LogLayout *layout)
{
    for (size_t i = 0; i < rows->count; i++)
        if (numeral_starts(rows->cells[i]))
            return layout->has_header && has_same_name(rows->cells[0], layout->columns);
    return true;
}

/* A remark may mention power too, but it has none of the other headings. */
static bool is_header(const RowReader *rows, const LogLayout *layout)
{
    size_t known = 0;
    bool names_power = false;
    for (size_t i = 0; i < rows->count; i++) {
        if (i < layout->width && has_same_name(rows->cells[i], &layout->columns[i]))
            known += *rows->cells[i] != '\0';
        names_power |= heading_mentions(rows->cells[i], WORDS("power", "pwr"));
    }
    if (rows->is_comment || rows->delimiter == ' ')
        return known > 0 && (rows->count == layout->width || names_power);
    return (known > 0 || names_power) && rows->count >= min_size(layout->width, 2);
}

/* `unit` is NULL if it is not to change. */
static bool follow_column(const RowReader *rows, const LogLayout *layout, size_t k, bool has_names,
                          Dimension dimension, Unit *unit, Error *error)
{
    const LogColumn *column = &layout->columns[k];
    const char *cell = rows_cell(rows, k);
    if (has_names && !has_same_name(cell, column))
        return REFUSE(error, "a header with other columns starts here; split the file in two");
    if (!unit || column->labelled.text[0])
        return true;
    const Phrase heading = has_names ? phrase_format("%s", cell) : heading_with_unit("", cell);
    Unit stated;
    const HeadingUnit found = heading_unit(heading.text, (UnitSet){dimension}, &stated);
    if (found == UNIT_FOUND)
        *unit = stated;
    /* What the first header left unclear has been settled by other means. */
    if (found > UNIT_FOUND && !strstr(column->heading, cell))
        return REFUSE(error, "the unit of '%.60s' is not understood; split the file in two here",
                      cell);
    return true;
}

bool follow_header(const RowReader *rows, const LogLayout *layout, const LogOverrides *overrides,
                   ColumnRoles *roles, PowerColumns *power, Error *error)
{
    if (!layout->has_header)
        return true;
    const bool has_names = is_header(rows, layout);
    if (!has_names && !(rows->count == layout->width && is_row_of_units(rows)))
        return true;
    for (size_t i = 0; i < roles->device.count; i++)
        if (!follow_column(rows, layout, roles->device.at[i], has_names, UNITLESS, NULL, error))
            return false;
    for (size_t i = 0; i < power->set.count; i++)
        if (!follow_column(rows, layout, power->set.at[i], has_names, WATTS,
                           overrides->unit ? NULL : &power->units[i], error))
            return false;
    if (roles->time == NO_COLUMN || layout->columns[roles->time].kind == HOLDS_STAMP)
        return true;
    return follow_column(rows, layout, roles->time, has_names, SECONDS,
                         overrides->time_unit ? NULL : &roles->time_unit, error);
}
