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
        names_power |= heading_mentions(rows->cells[i], WORDS("power", "pwr")) ||
                       heading_says_power(rows->cells[i]);
    }
    if (rows->is_comment || rows->delimiter == ' ')
        return known > 0 && (rows->count == layout->width || names_power);
    return (known > 0 || names_power) && rows->count >= min_size(layout->width, 2);
}

static bool is_si(Unit unit)
{
    return unit.factor == 1 && unit.exponent == 0;
}

/* Whether a heading with no unit leaves it unclear if `unit` still holds. A line of units may be
   about to follow, and a count since 1970 shows its unit by its size. */
static bool needs_unit(const LogColumn *column, Dimension dimension, Unit unit)
{
    if (is_si(unit) || strncmp(column->heading, column->written, sizeof column->heading - 1) != 0)
        return false;
    return dimension == WATTS ||
           heading_unit(column->written, (UnitSet){dimension}, &(Unit){0}) == UNIT_FOUND;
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
    if (found == UNIT_ABSENT && has_names && needs_unit(column, dimension, *unit))
        return REFUSE(error, "'%.60s' had a unit before, and has none here; split the file in two",
                      cell);
    /* What the first header left unclear has been settled by other means. */
    if (found > UNIT_FOUND && !strstr(column->heading, cell))
        return REFUSE(error, "the unit of '%.60s' is not understood; split the file in two here",
                      cell);
    return true;
}

/* The rows above a log's first header were read as watts, which that header may contradict. */
static bool check_late_header(const RowReader *rows, const PowerColumns *power, bool has_names,
                              Error *error)
{
    for (size_t i = 0; i < power->set.count; i++) {
        const char *cell = rows_cell(rows, power->set.at[i]);
        const Phrase heading = has_names ? phrase_format("%s", cell) : heading_with_unit("", cell);
        Unit unit;
        const HeadingUnit found = heading_unit(heading.text, (UnitSet){WATTS}, &unit);
        if (!heading_says_power(heading.text) || found > UNIT_FOUND ||
            (found == UNIT_FOUND && !is_si(unit)))
            return REFUSE(error,
                          "the rows above were read as watts, but this header says '%.60s'; put a "
                          "header on them, or split the file in two",
                          cell);
    }
    return true;
}

bool follow_header(const RowReader *rows, const LogLayout *layout, const LogOverrides *overrides,
                   ColumnRoles *roles, PowerColumns *power, Error *error)
{
    const bool has_units = rows->count == layout->width && is_row_of_units(rows);
    const bool has_names = !has_units && is_header(rows, layout);
    if (!has_names && !has_units)
        return true;
    if (!layout->has_header && (rows->count != layout->width || overrides->unit))
        return true;
    if (!layout->has_header)
        return check_late_header(rows, power, has_names, error);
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
