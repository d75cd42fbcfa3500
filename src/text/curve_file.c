#include "text/curve_file.h"

#include "base/array.h"
#include "text/delimited.h"
#include "text/heading_unit.h"
#include "text/numeral.h"
#include "text/timestamp.h"

enum { X, Y };

typedef struct {
    RowReader rows;
    TextPosition top; /* the header, or else the first row of data */
    bool has_header;
    CurveColumn columns[2];
    size_t cell[2], width;
    Unit unit[2];
    Phrase unclear_time; /* a heading whose unit only timestamps can do without */
    char decimal_mark;
    Curve *curve;
    size_t capacity;
} CurveParser;

static size_t count_numbers(const RowReader *rows)
{
    size_t count = 0;
    for (size_t i = 0; i < rows->count; i++)
        count += numeral_starts(rows->cells[i]);
    return count;
}

static bool names_a_unit(const CurveParser *parser)
{
    Unit unit;
    for (size_t i = 0; i < parser->rows.count; i++)
        for (size_t which = X; which <= Y; which++)
            if (heading_unit(parser->rows.cells[i], parser->columns[which].units, &unit) ==
                    UNIT_FOUND &&
                (unit.exponent != 0 || unit.factor != 1))
                return true;
    return false;
}

/* Reads down to the first row with two numbers, and scores 1 if there is one. A row of data above
   it may have a bad value, which must not make that row pass for the header. */
static size_t seek_numbers(RowReader *rows, void *context)
{
    CurveParser *parser = context;
    parser->top.next = NULL;
    parser->has_header = false;
    bool had_unit = false;
    for (size_t left = MAX_TITLE_ROWS; rows_skim(rows, &left);) {
        const size_t numbers = count_numbers(rows);
        const bool is_data = numbers >= 2 && (rows->delimiter != ' ' || numbers == rows->count);
        bool is_header = !is_data && rows->count >= 2 && !numeral_starts(rows->cells[0]);
        const bool names_unit = is_header && names_a_unit(parser);
        /* A later row never takes the header's place if that would drop a unit. */
        if (is_header && parser->has_header && (is_row_of_units(rows) || (had_unit && !names_unit)))
            is_header = false;
        had_unit |= names_unit;
        if (is_header || (!parser->top.next && (is_data || rows->count == 2)))
            parser->top = rows->start;
        parser->has_header |= is_header;
        if (is_data)
            return 1;
    }
    return 0;
}

static bool find_column(CurveParser *parser, const Phrase *headings, size_t which, Error *error)
{
    const CurveColumn *column = &parser->columns[which];
    size_t found = 0;
    for (const char *const *word = column->words; *word && !found; word++)
        for (size_t i = 0; i < parser->width; i++)
            if ((which == X || i != parser->cell[X]) && strcasestr(headings[i].text, *word)) {
                parser->cell[which] = i;
                found++;
            }
    if (parser->width == 2 && found != 1)
        parser->cell[which] = which == X ? 0 : 1 - parser->cell[X];
    else if (found != 1)
        return REFUSE(error, "%s columns are headed '%s'; keep one for the %s and one for the %s",
                      found ? "several" : "no", column->words[0], parser->columns[X].words[0],
                      parser->columns[Y].words[0]);
    const Phrase *heading = &headings[parser->cell[which]];
    if (heading_read_unit(heading->text, column->units, &parser->unit[which], error))
        return true;
    if (column->units.dimension == SECONDS)
        parser->unclear_time = *heading;
    return column->units.dimension != WATTS; /* a speed may be in any unit */
}

/* Leaves the rows just before the first of data. */
static bool read_header(CurveParser *parser, const char *text, Error *error)
{
    RowReader *rows = &parser->rows;
    if (!rows_find_delimiter(rows, text, seek_numbers, 1, parser)) {
        if (!rows_check_width(rows, error))
            return false;
        if (*rows->position.next)
            return REFUSE(
                error,
                "none of its first %d rows has two numbers, and that is the limit on title rows",
                MAX_TITLE_ROWS);
        return REFUSE(error, "there are no rows with two numbers");
    }
    if (!parser->has_header && rows->count > 2)
        return REFUSE(error, "it has %zu columns and no header; name the %s and the %s",
                      rows->count, parser->columns[X].words[0], parser->columns[Y].words[0]);
    rows->position = parser->top;
    if (!parser->has_header)
        return true;
    rows_next(rows, error);
    parser->width = rows->count;
    Phrase *headings = read_headings(rows);
    if (!headings)
        return OUT_OF_MEMORY(error);
    const bool ok =
        find_column(parser, headings, X, error) && find_column(parser, headings, Y, error);
    free(headings);
    return ok;
}

static bool read_cell(CurveParser *parser, size_t which, double *value, Error *error)
{
    const CurveColumn *column = &parser->columns[which];
    const Curve *curve = parser->curve;
    const bool is_time = column->units.dimension == SECONDS;
    char *cell = rows_cell(&parser->rows, parser->cell[which]);
    if (!cell[0])
        return REFUSE(error, "the %s is missing", column->words[0]);
    const TimestampKind stamp = is_time ? timestamp_parse(cell, value) : STAMP_NONE;
    if (stamp == STAMP_TIME_OF_DAY && curve->count > 0)
        *value = timestamp_after(*value, curve->knots[curve->count - 1].x);
    if (stamp != STAMP_NONE)
        return true;
    Quantity quantity;
    if (!numeral_parse(cell, parser->decimal_mark, parser->unit[which], column->units, &quantity,
                       error))
        return WITHIN(error, "%s", column->words[0]);
    if (is_time && parser->unclear_time.text[0] && !is_since_1970(quantity.number))
        return heading_read_unit(parser->unclear_time.text, column->units, &(Unit){0}, error);
    if (is_time)
        quantity.number *= pow(10, epoch_exponent(quantity.number));
    *value = quantity.number / (quantity.scale == SCALE_PERCENT ? 100 : 1);
    return true;
}

static bool read_knot(void *context, Error *error)
{
    CurveParser *parser = context;
    Curve *curve = parser->curve;
    if (parser->rows.count > parser->width)
        return REFUSE(error, "the row has %zu cells, not %zu", parser->rows.count, parser->width);
    if (!array_reserve(&curve->knots, &parser->capacity, curve->count + 1, sizeof(Knot)))
        return OUT_OF_MEMORY(error);
    Knot knot;
    if (!read_cell(parser, X, &knot.x, error) || !read_cell(parser, Y, &knot.y, error))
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
    if (kept < 2)
        return REFUSE(error, "it needs at least two points, and has %zu", kept);
    return true;
}

static bool read_curve(CurveParser *parser, const char *text, const char *name, Error *error)
{
    if (!read_header(parser, text, error))
        return WITHIN(error, "%s", name);
    parser->decimal_mark = numeral_mark_ahead(&parser->rows, parser->cell, 2, SIZE_MAX);
    if (!rows_read_all(&parser->rows, name, read_knot, parser, error))
        return false;
    if (!curve_arrange(parser->curve, parser->columns[X].words[0], error))
        return WITHIN(error, "%s", name);
    return true;
}

bool curve_parse(Curve *curve, const char *text, const char *name, CurveColumn x, CurveColumn y,
                 Error *error)
{
    *curve = (Curve){0};
    CurveParser parser = {
        .columns = {x, y}, .cell = {0, 1}, .width = 2, .unit = {SI_UNIT, SI_UNIT}, .curve = curve};
    const bool ok = read_curve(&parser, text, name, error);
    free(parser.rows.storage);
    return ok;
}
