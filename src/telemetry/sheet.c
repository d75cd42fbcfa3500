#include "telemetry/sheet.h"

#include "text/heading.h"
#include "text/numeral.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* How many rows are searched for each, and how many times as many a later delimiter must split. */
enum { DELIMITER_ROWS = 400, HEADER_ROWS = 200, DELIMITER_MARGIN = 4 };

static bool has_reading(const Rows *rows)
{
    for (size_t i = 0; !rows->is_comment && i < rows->count; i++) {
        const CellKind kind = cell_kind(rows->cells[i]);
        if (kind != HOLDS_NOTHING && kind != HOLDS_WORDS)
            return true;
    }
    return false;
}

/* Sets the commonest number of cells in a row with readings. If that is over one, the score is how
   many such rows the delimiter splits. */
static size_t find_width(Rows *rows, void *usual_width)
{
    uint16_t tally[MAX_CELLS + 1] = {0};
    size_t width = 0, split = 0;
    for (size_t left = DELIMITER_ROWS; rows_skim(rows, &left);)
        if (has_reading(rows)) {
            split += rows->count > 1;
            tally[rows->count]++;
            if (tally[rows->count] >= tally[width])
                width = rows->count;
        }
    *(size_t *)usual_width = width;
    return width > 1 ? split : 0;
}

static void find_kinds(Sheet *sheet, Rows *rows)
{
    uint16_t tally[MAX_CELLS][CELL_KINDS] = {{0}};
    for (size_t left = SAMPLE_ROWS; rows_skim(rows, &left);)
        if (rows->count >= sheet->width && has_reading(rows))
            for (size_t k = 0; k < sheet->width; k++)
                tally[k][cell_kind(rows->cells[k])]++;
    for (size_t k = 0; k < sheet->width; k++) {
        tally[k][HOLDS_NOTHING] = 0;
        for (CellKind kind = HOLDS_NUMBER; kind < CELL_KINDS; kind++)
            if (tally[k][kind] > tally[k][sheet->columns[k].kind])
                sheet->columns[k].kind = kind;
        /* One word above a column of nothing is its heading. */
        if (sheet->columns[k].kind == HOLDS_WORDS && tally[k][HOLDS_WORDS] == 1)
            sheet->columns[k].kind = HOLDS_NOTHING;
    }
}

static bool is_data(const Sheet *sheet, const Rows *rows)
{
    if (rows->count < min_size(sheet->width, 2) || !has_reading(rows))
        return false;
    for (size_t k = 0; k < min_size(rows->count, sheet->width); k++)
        if (cell_kind(rows->cells[k]) == HOLDS_WORDS && sheet->columns[k].kind != HOLDS_WORDS &&
            sheet->columns[k].kind != HOLDS_NOTHING)
            return false;
    return rows->count >= sheet->width || sheet->has_header;
}

/* A first row of data with one bad cell must not pass for the header, which may have whole numbers.
 */
static bool is_spoilt_data(const Sheet *sheet, const Rows *rows)
{
    static const char *const sure[] = {"power", "time", "pwr", NULL};
    bool is_headed = false, has_measure = false;
    for (size_t k = 0; k < min_size(rows->count, sheet->width); k++) {
        const CellKind kind = cell_kind(rows->cells[k]);
        is_headed |= heading_mentions(sheet->columns[k].heading, sure);
        has_measure |= kind == sheet->columns[k].kind &&
                       (kind == HOLDS_STAMP || kind == HOLDS_WATTS ||
                        (kind == HOLDS_NUMBER && strpbrk(rows->cells[k], ".,")));
        if (kind == HOLDS_WORDS && heading_mentions(rows->cells[k], sure))
            return false;
    }
    return sheet->has_header && !rows->is_comment && rows->count >= sheet->width &&
           (has_measure || (is_headed && has_reading(rows)));
}

static bool is_row_of_units(const Rows *rows)
{
    Unit unit;
    Error ignored;
    for (size_t k = 0; k < rows->count; k++) {
        const char *cell = rows->cells[k];
        if (unit_parse(cell, (Measure){WATTS}, &unit, &ignored) ||
            (strchr("[(", cell[0]) && heading_unit(cell, (Measure){WATTS}, &unit) == UNIT_FOUND))
            return true;
    }
    return false;
}

static void take_header(Sheet *sheet, const Rows *rows)
{
    const bool adds_units = sheet->has_header && is_row_of_units(rows);
    for (size_t k = 0; k < rows->count; k++) {
        char *heading = sheet->columns[k].heading;
        const size_t used = adds_units ? strlen(heading) : 0;
        const bool is_bare = adds_units && !strchr("[(", rows->cells[k][0]);
        snprintf(heading + used, sizeof sheet->columns->heading - used, is_bare ? " [%s]" : "%s",
                 rows->cells[k]);
    }
    sheet->has_header = true;
}

/* The header is the last row above the data that is wide enough, even if it is a comment. Leaves
   the rows just before the data. */
static bool find_header(Sheet *sheet, Rows *rows, Error *error)
{
    size_t header_width = 0, narrow_line = 0, narrow_width = 0;
    for (size_t left = HEADER_ROWS; rows_skim(rows, &left);) {
        if (is_data(sheet, rows) || is_spoilt_data(sheet, rows)) {
            if (!sheet->has_header && narrow_line)
                return REFUSE(error,
                              "the header on line %zu has %zu cells, but the rows have %zu%s",
                              narrow_line, narrow_width, sheet->width, rows_width_hint(rows));
            sheet->width = max_size(sheet->width, header_width);
            rows->position = rows->start;
            return true;
        }
        const bool may_be_wider = rows->delimiter != ' ' && !rows->is_comment;
        if (rows->count == sheet->width || (may_be_wider && rows->count > sheet->width)) {
            take_header(sheet, rows);
            header_width = rows->count;
        } else if (!rows->is_comment && rows->count > 1 && !has_reading(rows) &&
                   heading_mentions(rows->cells[rows->count - 1],
                                    (const char *const[]){"power", "W]", "W)", NULL})) {
            narrow_line = rows->line;
            narrow_width = rows->count;
        }
    }
    return REFUSE(error, "there are no readings in its first %d rows", HEADER_ROWS);
}

static uint32_t hash_of(const char *text)
{
    uint32_t hash = 2166136261U; /* FNV-1a */
    for (; *text; text++)
        hash = (hash ^ (unsigned char)*text) * 16777619U;
    return hash;
}

typedef struct {
    uint32_t hashes[SAMPLE_ROWS];
    double last;
    size_t numbers, rises, falls;
} Trace;

static void trace_cell(Column *column, Trace *trace, size_t row, const char *cell)
{
    trace->hashes[row] = hash_of(cell);
    Decimal decimal;
    if (!decimal_scan(cell, strchr(cell, '.') ? '.' : ',', &decimal))
        return;
    const double number = decimal_value(&decimal, 0);
    column->has_fractions |= strpbrk(cell, ".,") != NULL;
    if (trace->numbers++ == 0)
        column->first_number = trace->last = number;
    trace->rises += number > trace->last;
    trace->falls += number < trace->last;
    trace->last = number;
}

static void describe_column(Column *column, const Trace *trace, size_t rows)
{
    size_t again = 1, same = 0, alike = 0;
    while (again < rows && trace->hashes[again] != trace->hashes[0])
        again++;
    for (size_t i = 1; i < rows; i++) {
        same += trace->hashes[i] == trace->hashes[i - 1];
        alike += i >= again && trace->hashes[i] == trace->hashes[i - again];
    }
    column->is_constant = same + 1 == rows;
    column->lingers = 2 * same > rows;
    column->recurs = again < rows;
    column->turn =
        again > 1 && 10 * same < rows && 2 * again <= rows && 10 * alike >= 9 * (rows - again)
            ? again
            : 0;
    column->is_monotonic =
        max_size(trace->rises, trace->falls) > 9 * min_size(trace->rises, trace->falls) &&
        !column->turn;
}

static bool describe_columns(Sheet *sheet, Rows *rows, Error *error)
{
    const TextPosition data = rows->position;
    Trace *traces = calloc(sheet->width, sizeof *traces);
    if (!traces)
        return OUT_OF_MEMORY(error);
    for (size_t left = SAMPLE_ROWS; rows_skim(rows, &left);) {
        if (!is_data(sheet, rows))
            continue;
        for (size_t k = 0; k < sheet->width; k++)
            trace_cell(&sheet->columns[k], &traces[k], sheet->rows_seen, rows_cell(rows, k));
        sheet->rows_seen++;
    }
    for (size_t k = 0; k < sheet->width; k++)
        describe_column(&sheet->columns[k], &traces[k], sheet->rows_seen);
    free(traces);
    rows->position = data;
    return true;
}

bool sheet_survey(Sheet *sheet, Rows *rows, const char *text, Error *error)
{
    *rows = (Rows){.reads_comments = true, .belong_together = cells_belong_together};
    *sheet = (Sheet){.columns = calloc(MAX_CELLS, sizeof *sheet->columns)};
    if (!sheet->columns)
        return OUT_OF_MEMORY(error);
    rows_find_delimiter(rows, text, find_width, DELIMITER_MARGIN, &sheet->width);
    if (sheet->width == 0)
        return REFUSE(error, "there are no readings in its first %d rows", DELIMITER_ROWS);
    rows_begin(rows, text, rows->delimiter);
    find_kinds(sheet, rows);
    rows_begin(rows, text, rows->delimiter);
    return find_header(sheet, rows, error) && describe_columns(sheet, rows, error);
}
