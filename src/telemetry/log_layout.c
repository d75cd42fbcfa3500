#include "telemetry/log_layout.h"

#include "base/hash.h"
#include "base/quantile.h"
#include "telemetry/labels.h"
#include "telemetry/tools.h"
#include "text/heading_unit.h"
#include "text/numeral.h"

#include <stdlib.h>
#include <string.h>

/* How many rows are searched for each, and how many times as many a later delimiter must split. */
enum { DELIMITER_ROWS = 400, HEADER_ROWS = 200, DELIMITER_MARGIN = 4 };
enum { LONG_RUN = 64 }; /* rows */

static bool has_value(const RowReader *rows)
{
    for (size_t i = 0; i < rows->count; i++) {
        const CellKind kind = cell_kind(rows->cells[i]);
        if (kind != HOLDS_NOTHING && kind != HOLDS_WORDS)
            return true;
    }
    return false;
}

static bool has_reading(const RowReader *rows)
{
    return !rows->is_comment && has_value(rows);
}

/* Sets the commonest number of cells in a row with readings. If that is over one, the score is how
   many such rows the delimiter splits. */
static size_t find_width(RowReader *rows, void *usual_width)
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

static void find_kinds(LogLayout *layout, RowReader *rows)
{
    uint16_t tally[MAX_CELLS][CELL_KINDS] = {{0}};
    for (size_t left = SAMPLE_ROWS; rows_skim(rows, &left);)
        if (rows->count >= layout->width && has_reading(rows))
            for (size_t k = 0; k < layout->width; k++)
                tally[k][cell_kind(rows->cells[k])]++;
    for (size_t k = 0; k < layout->width; k++) {
        tally[k][HOLDS_NOTHING] = 0;
        for (CellKind kind = HOLDS_NUMBER; kind < CELL_KINDS; kind++)
            if (tally[k][kind] > tally[k][layout->columns[k].kind])
                layout->columns[k].kind = kind;
        /* One word above a column of nothing is its heading. */
        if (layout->columns[k].kind == HOLDS_WORDS && tally[k][HOLDS_WORDS] == 1)
            layout->columns[k].kind = HOLDS_NOTHING;
    }
}

static bool is_data(const LogLayout *layout, const RowReader *rows)
{
    if (rows->count < min_size(layout->width, 2) || !has_reading(rows))
        return false;
    for (size_t k = 0; k < min_size(rows->count, layout->width); k++)
        if (cell_kind(rows->cells[k]) == HOLDS_WORDS && layout->columns[k].kind != HOLDS_WORDS &&
            layout->columns[k].kind != HOLDS_NOTHING)
            return false;
    return rows->count >= layout->width || layout->has_header;
}

/* A first row of data with a bad cell must not pass for a header, which may have whole numbers. */
static bool is_damaged_data(const LogLayout *layout, const RowReader *rows)
{
    static const char *const sure[] = {"power", "time", "pwr", NULL};
    bool is_headed = false, has_measure = false;
    for (size_t k = 0; k < min_size(rows->count, layout->width); k++) {
        const CellKind kind = cell_kind(rows->cells[k]);
        is_headed |= heading_mentions(layout->columns[k].heading, sure);
        has_measure |= kind == layout->columns[k].kind &&
                       (kind == HOLDS_STAMP || kind == HOLDS_WATTS ||
                        (kind == HOLDS_NUMBER && strpbrk(rows->cells[k], ".,")));
        if (kind == HOLDS_WORDS && heading_mentions(rows->cells[k], sure))
            return false;
    }
    return layout->has_header && !rows->is_comment && rows->count >= layout->width &&
           (has_measure || (is_headed && has_reading(rows)));
}

static void take_heading(LogColumn *column, const char *cell)
{
    snprintf(column->written, sizeof column->written, "%s", cell);
    Labels labels;
    const char *rest = labels_scan(cell, &labels);
    snprintf(column->heading, sizeof column->heading, "%s",
             rest ? phrase_format("%s%s", labels.metric.text, rest).text : cell);
    column->labelled = rest ? labels_device_name(&labels) : (Phrase){""};
    column->identity = rest ? labels_identity(&labels) : hash_text(EMPTY_HASH, cell);
}

static void take_header(LogLayout *layout, const RowReader *rows, bool adds_units)
{
    for (size_t k = 0; k < rows->count; k++) {
        LogColumn *column = &layout->columns[k];
        if (adds_units)
            snprintf(column->heading, sizeof column->heading, "%s",
                     heading_with_unit(column->heading, rows->cells[k]).text);
        else
            take_heading(column, rows->cells[k]);
    }
    layout->has_header = true;
}

/* The header is the last row above the data that is wide enough, even if it is a comment. Leaves
   the rows just before the data. */
static bool find_header(LogLayout *layout, RowReader *rows, Error *error)
{
    size_t header_width = 0, narrow_line = 0, narrow_width = 0;
    for (size_t left = HEADER_ROWS; rows_skim(rows, &left);) {
        if (is_data(layout, rows) || is_damaged_data(layout, rows)) {
            if (!layout->has_header && narrow_line)
                return REFUSE(error,
                              "the header on line %zu has %zu cells, but the rows have %zu%s",
                              narrow_line, narrow_width, layout->width, rows_width_hint(rows));
            layout->width = max_size(layout->width, header_width);
            rows->position = rows->start;
            return true;
        }
        /* A row that is commented out is no new header. */
        if (layout->has_header && rows->is_comment && has_value(rows))
            continue;
        const bool may_be_wider = rows->delimiter != ' ' && !rows->is_comment;
        const bool fits =
            rows->count == layout->width || (may_be_wider && rows->count > layout->width);
        if (layout->has_header && (fits || may_be_wider) && is_row_of_units(rows)) {
            take_header(layout, rows, true);
        } else if (fits) {
            take_header(layout, rows, false);
            header_width = rows->count;
        } else if (!rows->is_comment && rows->count > 1 && !has_reading(rows) &&
                   heading_mentions(rows->cells[rows->count - 1], WORDS("power", "W]", "W)"))) {
            narrow_line = rows->line;
            narrow_width = rows->count;
        }
    }
    return REFUSE(error, "there are no readings in its first %d rows", HEADER_ROWS);
}

typedef struct {
    double last, sum, steps[SAMPLE_ROWS];
    size_t rises, falls;
} ColumnSample;

static void sample_cell(LogColumn *column, ColumnSample *sample, size_t row, const char *cell)
{
    ShortString digits;
    snprintf(digits.text, sizeof digits.text, "%s", cell);
    column->hashes[row] = hash_text(EMPTY_HASH, cell);
    if (!column->labelled.text[0])
        column->identity = hash_text(column->identity, cell);
    char mark = numeral_decimal_mark(cell);
    if (!mark)
        mark = strchr(cell, '.') ? '.' : ',';
    numeral_remove_groups(digits.text, mark);
    Decimal decimal;
    if (!decimal_scan(digits.text, mark, &decimal))
        return;
    const double number = clamp(decimal_value(&decimal, 0), -1e300, 1e300);
    column->has_fractions |= strpbrk(cell, ".,") != NULL;
    column->has_non_integers |= number != floor(number);
    if (column->numbers++ == 0)
        column->first_number = sample->last = number;
    if (number != sample->last)
        sample->steps[sample->rises + sample->falls] = fabs(number - sample->last);
    sample->sum += number;
    sample->rises += number > sample->last;
    sample->falls += number < sample->last;
    sample->last = number;
}

size_t round_of(const uint64_t *hashes, size_t count)
{
    size_t again = 1, same = 0, alike = 0;
    while (again < count && hashes[again] != hashes[0])
        again++;
    for (size_t i = 1; i < count; i++) {
        same += hashes[i] == hashes[i - 1];
        alike += i >= again && hashes[i] == hashes[i - again];
    }
    /* "Nearly" is nine times in ten. */
    const bool nearly_always_changes = 10 * same < count;
    const bool nearly_repeats = 2 * again <= count && 10 * alike >= 9 * (count - again);
    return again > 1 && nearly_always_changes && nearly_repeats ? again : 0;
}

static void describe_column(LogColumn *column, ColumnSample *sample, size_t rows)
{
    size_t same = 0;
    for (size_t i = 1; i < rows; i++) {
        same += column->hashes[i] == column->hashes[i - 1];
        column->recurs |= column->hashes[i] == column->hashes[0];
    }
    column->is_constant = same + 1 == rows;
    column->mostly_repeats = 2 * same > rows;
    column->has_long_runs = (rows - same) * LONG_RUN < rows;
    column->mean = sample->sum / (double)column->numbers;
    column->step = quantile(sample->steps, sample->rises + sample->falls, 0.9);
    column->round = round_of(column->hashes, rows);
    column->is_monotonic =
        max_size(sample->rises, sample->falls) > 9 * min_size(sample->rises, sample->falls) &&
        !column->round;
}

static bool describe_columns(LogLayout *layout, RowReader *rows, Error *error)
{
    const TextPosition data = rows->position;
    ColumnSample *samples = calloc(max_size(layout->width, 1), sizeof *samples);
    layout->hashes = calloc(max_size(layout->width, 1) * SAMPLE_ROWS, sizeof *layout->hashes);
    if (!samples || !layout->hashes) {
        free(samples);
        return OUT_OF_MEMORY(error);
    }
    for (size_t k = 0; k < layout->width; k++)
        layout->columns[k].hashes = layout->hashes + k * SAMPLE_ROWS;
    for (size_t left = SAMPLE_ROWS; rows_skim(rows, &left);) {
        if (!is_data(layout, rows))
            continue;
        for (size_t k = 0; k < layout->width; k++)
            sample_cell(&layout->columns[k], &samples[k], layout->rows_seen, rows_cell(rows, k));
        layout->rows_seen++;
    }
    for (size_t k = 0; k < layout->width; k++)
        describe_column(&layout->columns[k], &samples[k], layout->rows_seen);
    free(samples);
    rows->position = data;
    return true;
}

bool log_layout_find(LogLayout *layout, RowReader *rows, const char *text, Error *error)
{
    *rows = (RowReader){.reads_comments = true, .belong_together = cells_belong_together};
    *layout = (LogLayout){.columns = calloc(MAX_CELLS, sizeof *layout->columns)};
    if (!layout->columns)
        return OUT_OF_MEMORY(error);
    rows_find_delimiter(rows, text, find_width, DELIMITER_MARGIN, &layout->width);
    if (rows->too_wide > 2) /* fewer may be the work of a crash */
        return rows_check_width(rows, error);
    if (layout->width == 0)
        return REFUSE(error,
                      "there are no readings in its first %d rows; a log is a table of time and "
                      "power, such as from: %s",
                      DELIMITER_ROWS, LOG_COMMAND);
    rows_begin(rows, text, rows->delimiter);
    find_kinds(layout, rows);
    rows_begin(rows, text, rows->delimiter);
    if (!find_header(layout, rows, error))
        return false;
    return describe_columns(layout, rows, error);
}
