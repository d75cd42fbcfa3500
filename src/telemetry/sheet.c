#include "telemetry/sheet.h"

#include "text/heading.h"
#include "text/numeral.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { GLANCE_ROWS = 400, MAX_TITLE_ROWS = 200 };

static bool has_reading(const Rows *rows)
{
    for (size_t i = 0; !rows->is_comment && i < rows->count; i++) {
        const CellKind kind = cell_kind(rows->cells[i]);
        if (kind != HOLDS_NOTHING && kind != HOLDS_WORDS)
            return true;
    }
    return false;
}

/* The commonest number of cells in a row with readings, and how many rows have about that many. */
static size_t usual_width(Rows *rows, const char *text, char delimiter, size_t *votes)
{
    uint16_t tally[MAX_CELLS + 1] = {0};
    size_t width = 0;
    Error ignored;
    *votes = 0;
    rows_begin(rows, text, delimiter);
    RowState state;
    for (int i = 0; i < GLANCE_ROWS && (state = next_log_row(rows, &ignored)) != ROW_END; i++)
        if (state == ROW_READ && has_reading(rows)) {
            *votes += rows->count > 1;
            if (++tally[rows->count] >= tally[width])
                width = rows->count;
        }
    return width;
}

/* A comma may be a decimal mark, and a space part of a cell, so they win only by far. */
static bool find_delimiter(Sheet *sheet, Rows *rows, const char *text, Error *error)
{
    size_t best = 0, votes;
    for (const char *delimiter = ";\t|, "; *delimiter; delimiter++) {
        const size_t width = usual_width(rows, text, *delimiter, &votes);
        if (width > 1 && votes > 4 * best) {
            best = votes;
            sheet->delimiter = *delimiter;
            sheet->width = width;
        }
    }
    if (best == 0)
        sheet->width = usual_width(rows, text, sheet->delimiter = ';', &votes);
    return sheet->width > 0 ||
           REFUSE(error, "there are no readings in its first %d rows", GLANCE_ROWS);
}

static void find_kinds(Sheet *sheet, Rows *rows, size_t (*tally)[CELL_KINDS])
{
    Error ignored;
    RowState state;
    for (int i = 0; i < SAMPLE_ROWS && (state = next_log_row(rows, &ignored)) != ROW_END; i++)
        for (size_t k = 0; state == ROW_READ && rows->count >= sheet->width && has_reading(rows) &&
                           k < sheet->width;
             k++)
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

/* The header is the last row above the data that is wide enough, even if it is a comment. */
static bool find_header(Sheet *sheet, Rows *rows, Error *error)
{
    size_t header_width = 0, narrow_line = 0, narrow_width = 0;
    for (int i = 0; i < MAX_TITLE_ROWS; i++) {
        sheet->data = rows->next;
        sheet->lines_before = rows->lines_read;
        const RowState state = next_log_row(rows, error);
        if (state == ROW_END)
            break;
        if (state == ROW_READ && (is_data(sheet, rows) || is_spoilt_data(sheet, rows))) {
            const size_t width = sheet->width;
            sheet->width = max_size(width, header_width);
            return sheet->has_header || !narrow_line ||
                   REFUSE(error, "the header on line %zu has %zu cells, but the rows have %zu%s",
                          narrow_line, narrow_width, width,
                          rows->delimiter == ','
                              ? "; with decimal commas, separate the columns by semicolons"
                              : "");
        }
        const bool may_be_wider = rows->delimiter != ' ' && !rows->is_comment;
        if (state == ROW_READ &&
            (rows->count == sheet->width || (may_be_wider && rows->count > sheet->width))) {
            take_header(sheet, rows);
            header_width = rows->count;
        } else if (state == ROW_READ && !rows->is_comment && rows->count > 1 &&
                   !has_reading(rows) &&
                   heading_mentions(rows->cells[rows->count - 1],
                                    (const char *const[]){"power", "W]", "W)", NULL})) {
            narrow_line = rows->line;
            narrow_width = rows->count;
        }
    }
    return REFUSE(error, "there are no readings in its first %d rows", MAX_TITLE_ROWS);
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

static bool describe_columns(Sheet *sheet, Rows *rows)
{
    Trace *traces = calloc(max_size(sheet->width, 1), sizeof *traces);
    Error ignored;
    RowState state;
    for (int i = 0; traces && i < SAMPLE_ROWS && (state = next_log_row(rows, &ignored)) != ROW_END;
         i++) {
        if (state != ROW_READ || !is_data(sheet, rows))
            continue;
        for (size_t k = 0; k < sheet->width; k++)
            trace_cell(&sheet->columns[k], &traces[k], sheet->rows_seen, rows_cell(rows, k));
        sheet->rows_seen++;
    }
    for (size_t k = 0; traces && k < sheet->width; k++)
        describe_column(&sheet->columns[k], &traces[k], sheet->rows_seen);
    free(traces);
    return traces != NULL;
}

bool sheet_survey(Sheet *sheet, Rows *rows, const char *text, Error *error)
{
    *sheet = (Sheet){0};
    rows->reads_comments = true;
    if (!find_delimiter(sheet, rows, text, error))
        return false;
    sheet->columns = calloc(MAX_CELLS, sizeof *sheet->columns);
    size_t(*tally)[CELL_KINDS] = calloc(sheet->width, sizeof *tally);
    rows_begin(rows, text, sheet->delimiter);
    if (sheet->columns && tally)
        find_kinds(sheet, rows, tally);
    free(tally);
    if (!sheet->columns || !tally)
        return OUT_OF_MEMORY(error);
    rows_begin(rows, text, sheet->delimiter);
    if (!find_header(sheet, rows, error))
        return false;
    rows_rewind(rows, sheet->data, sheet->lines_before);
    const bool ok = describe_columns(sheet, rows) || OUT_OF_MEMORY(error);
    rows_rewind(rows, sheet->data, sheet->lines_before);
    return ok;
}
