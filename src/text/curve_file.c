#include "text/curve_file.h"

#include "base/array.h"
#include "text/delimited.h"
#include "text/heading.h"
#include "text/numeral.h"
#include "text/timestamp.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_TITLE_ROWS = 50, X = 0, Y = 1 };

typedef struct {
    Rows rows;
    CurveColumn columns[2];
    size_t cell[2], width;
    Unit unit[2];
    char decimal_mark;
    size_t room;
} Table;

static size_t count_numbers(const Rows *rows)
{
    size_t count = 0;
    for (size_t i = 0; i < rows->count; i++)
        count += numeral_starts(rows->cells[i]);
    return count;
}

/* Finds the first row of data, and the header above it. That row may have a bad value, which must
   not make it pass for the header. A comma may be a decimal mark, so other delimiters come first.
 */
static bool seek_numbers(Rows *rows, const char *text, size_t *header_line, size_t *first_line,
                         Error *error)
{
    for (const char *delimiter = ";\t|, "; *delimiter; delimiter++) {
        rows_begin(rows, text, *delimiter);
        *header_line = *first_line = 0;
        RowState state;
        for (int i = 0; i < MAX_TITLE_ROWS && (state = rows_next(rows, error)) != ROW_END; i++) {
            const size_t numbers = state == ROW_READ ? count_numbers(rows) : 0;
            const bool is_data = numbers >= 2 && (*delimiter != ' ' || numbers == rows->count);
            if (!*first_line && (is_data || (numbers > 0 && numeral_starts(rows->cells[0]) &&
                                             (*header_line || rows->count == 2))))
                *first_line = rows->line;
            if (is_data)
                return true;
            if (state == ROW_READ && rows->count >= 2 && !numeral_starts(rows->cells[0])) {
                *header_line = rows->line;
                *first_line = 0;
            }
        }
    }
    return REFUSE(error, "there are no rows with two numbers");
}

static bool find_column(Table *table, size_t which, Error *error)
{
    const Rows *rows = &table->rows;
    const CurveColumn *column = &table->columns[which];
    size_t found = 0;
    for (const char *const *word = column->words; *word && !found; word++)
        for (size_t i = 0; i < rows->count; i++)
            if ((which == X || i != table->cell[X]) && strcasestr(rows->cells[i], *word) &&
                found++ == 0)
                table->cell[which] = i;
    if (rows->count == 2 && found != 1)
        table->cell[which] = which == X ? 0 : 1 - table->cell[X];
    else if (found != 1)
        return REFUSE(error, "%s columns are headed '%s'; keep one for the %s and one for the %s",
                      found ? "several" : "no", column->words[0], table->columns[X].words[0],
                      table->columns[Y].words[0]);
    const char *heading = rows->cells[table->cell[which]];
    const HeadingUnit unit = heading_unit(heading, column->measure, &table->unit[which]);
    if (unit == UNIT_AMBIGUOUS || (unit == UNIT_FOREIGN && column->measure.dimension == WATTS))
        return REFUSE(error, "the unit of '%.40s' is unclear; use %s", heading,
                      measure_units(column->measure).text);
    return true;
}

/* Leaves the rows just before the first with numbers. */
static bool read_header(Table *table, const char *text, Error *error)
{
    Rows *rows = &table->rows;
    size_t header_line, first_line;
    if (!seek_numbers(rows, text, &header_line, &first_line, error))
        return false;
    table->width = rows->count;
    if (!header_line && rows->count > 2)
        return REFUSE(error, "it has %zu columns and no header; name the %s and the %s",
                      rows->count, table->columns[X].words[0], table->columns[Y].words[0]);
    rows_begin(rows, text, rows->delimiter);
    for (const char *row = text; rows->line < (header_line ? header_line : first_line);) {
        rows_next(rows, error);
        if (!header_line && rows->line == first_line)
            rows_rewind(rows, row, first_line - 1);
        row = rows->next;
    }
    table->width = header_line ? rows->count : table->width;
    return !header_line || (find_column(table, X, error) && find_column(table, Y, error));
}

static bool read_cell(Table *table, size_t which, const Curve *curve, double *value, Error *error)
{
    const CurveColumn *column = &table->columns[which];
    if (table->cell[which] >= table->rows.count || !table->rows.cells[table->cell[which]][0])
        return REFUSE(error, "the %s is missing", column->words[0]);
    char *cell = table->rows.cells[table->cell[which]];
    const Stamp stamp =
        column->measure.dimension == SECONDS ? timestamp_parse(cell, value) : STAMP_NONE;
    if (stamp == STAMP_TIME_OF_DAY && curve->count > 0)
        *value = timestamp_after(*value, curve->knots[curve->count - 1].x);
    if (stamp != STAMP_NONE)
        return true;
    Quantity quantity;
    if (!numeral_parse(cell, table->decimal_mark, table->unit[which], column->measure, &quantity,
                       error))
        return WITHIN(error, "%s", column->words[0]);
    if (column->measure.dimension == SECONDS)
        quantity.number *= pow(10, epoch_exponent(quantity.number));
    *value = quantity.number / (quantity.scale == SCALE_PERCENT ? 100 : 1);
    return true;
}

static bool add_row(Table *table, Curve *curve, Error *error)
{
    if (table->rows.count > table->width)
        return REFUSE(error, "the row has %zu cells, not %zu", table->rows.count, table->width);
    if (!array_reserve(&curve->knots, &table->room, curve->count + 1, sizeof(Knot)))
        return OUT_OF_MEMORY(error);
    Knot knot;
    if (!read_cell(table, X, curve, &knot.x, error) || !read_cell(table, Y, curve, &knot.y, error))
        return false;
    curve->knots[curve->count++] = knot;
    return true;
}

static int by_x(const void *first, const void *second)
{
    const Knot *a = first, *b = second;
    return (a->x > b->x) - (a->x < b->x);
}

bool curve_arrange(Curve *curve, const char *x_name, Error *error)
{
    Knot *knots = curve->knots;
    if (curve->count > 1)
        qsort(knots, curve->count, sizeof *knots, by_x);
    size_t kept = 0;
    for (size_t i = 0; i < curve->count; i++) {
        if (kept == 0 || knots[i].x != knots[kept - 1].x)
            knots[kept++] = knots[i];
        else if (knots[i].y != knots[kept - 1].y)
            return REFUSE(error, "the %s %s comes twice, with different values", x_name,
                          number_exact(knots[i].x).text);
    }
    curve->count = kept;
    return kept >= 2 || REFUSE(error, "it needs at least two points, and has %zu", kept);
}

bool curve_parse(Curve *curve, const char *text, const char *name, CurveColumn x, CurveColumn y,
                 Error *error)
{
    *curve = (Curve){0};
    Table table = {.columns = {x, y}, .cell = {0, 1}, .unit = {SI_UNIT, SI_UNIT}};
    bool ok = read_header(&table, text, error) || WITHIN(error, "%s", name);
    if (ok)
        table.decimal_mark = numeral_mark_ahead(&table.rows, table.cell, 2, SIZE_MAX);
    for (RowState state; ok && (state = rows_next(&table.rows, error)) != ROW_END;)
        ok = (state == ROW_READ && add_row(&table, curve, error)) ||
             WITHIN(error, "%s:%zu", name, table.rows.line);
    rows_free(&table.rows);
    return ok && (curve_arrange(curve, x.words[0], error) || WITHIN(error, "%s", name));
}
