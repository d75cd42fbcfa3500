#include "text/delimited.h"

#include "base/array.h"
#include "text/number.h"
#include "text/words.h"

void rows_begin(RowReader *rows, const char *text, char delimiter)
{
    rows->position = (TextPosition){.next = text};
    rows->delimiter = delimiter;
}

static void trim_end(const char *cell, char *end)
{
    for (;;) {
        if (end > cell && (end[-1] == ' ' || end[-1] == '\t'))
            end--;
        else if (end > cell + 1 && blank_at(end - 2, ',') == 2)
            end -= 2;
        else
            break;
    }
    *end = '\0';
}

/* Returns the closing quote of the cell that opens at `at`, or NULL. */
static const char *closing_quote(const char *at)
{
    at = strchr(at + 1, '"');
    while (at && at[1] == '"')
        at = strchr(at + 2, '"');
    return at;
}

static const char *cell_end(const char *at, char delimiter)
{
    const char stops[] = {'\n', delimiter, delimiter == ' ' ? '\t' : '\0', '\0'};
    return at + strcspn(at, stops);
}

/* Appends a cell to the row's storage, which may move. */
static bool store_cell(RowReader *rows, size_t *used, const char *begin, const char *end,
                       bool quoted)
{
    const size_t length = (size_t)(end - begin);
    if (!array_reserve(&rows->storage, &rows->capacity, *used + length + 1, 1))
        return false;
    char *cell = rows->storage + *used, *to = cell;
    if (quoted) {
        for (const char *from = begin; from < end; from += *from == '"' ? 2 : 1) {
            rows->position.lines_read += *from == '\n';
            *to++ = *from;
        }
    } else {
        to = mempcpy(cell, begin, length);
    }
    trim_end(cell, to);
    *used += length + 1;
    return true;
}

static bool split_row(RowReader *rows, Error *error)
{
    size_t offsets[MAX_CELLS], used = 0, cells = 0, filled = 0;
    const char *at = rows->position.next;
    rows->count = 0;
    for (;; at++) {
        at = skip_blanks(at, rows->delimiter);
        const bool quoted = *at == '"';
        const char *end = quoted ? closing_quote(at) : cell_end(at, rows->delimiter);
        if (!end)
            return REFUSE(error, "a quote opens here and never closes");
        if (cells == MAX_CELLS) {
            rows->too_wide++;
            return REFUSE(error, "the row is over the limit of %d columns", MAX_CELLS);
        }
        offsets[cells++] = used;
        if (!store_cell(rows, &used, skip_blanks(at + quoted, rows->delimiter), end, quoted))
            return OUT_OF_MEMORY(error);
        if (rows->storage[offsets[cells - 1]] != '\0')
            filled = cells;
        at = quoted ? cell_end(end + 1, rows->delimiter) : end;
        if (quoted && skip_blanks(end + 1, rows->delimiter) < at)
            return REFUSE(error, "there is text after a closing quote");
        if (*at == '\n' || *at == '\0')
            break;
    }
    rows->position.next = at + (*at == '\n');
    rows->count = filled;
    rows->dropped = cells - filled;
    for (size_t i = 0; i < filled; i++)
        rows->cells[i] = rows->storage + offsets[i];
    return true;
}

/* Unquoted cells lie end to end, so a space in place of the terminator joins two. */
static void join_cells(RowReader *rows)
{
    size_t kept = 0;
    for (size_t i = 1; i < rows->count; i++) {
        char *cell = rows->cells[i];
        if (cell == strchr(rows->cells[kept], '\0') + 1 &&
            rows->belong_together(rows->cells[kept], cell, kept))
            cell[-1] = ' ';
        else
            rows->cells[++kept] = cell;
    }
    rows->count = kept + 1;
}

static void skip_line(RowReader *rows)
{
    const char *end = strchrnul(rows->position.next, '\n');
    rows->position.next = end + (*end == '\n');
}

/* A row may also start with a name such as "#7", or with a spreadsheet's "#N/A" or "#DIV/0!". */
static bool starts_comment(const char *text)
{
    if (text[0] != '#' || is_digit(text[1]) || strncmp(text, "#N/A", 4) == 0)
        return false;
    const size_t length = strspn(text + 1, "ABCDEFGHIJKLMNOPQRSTUVWXYZ/0");
    return length == 0 || (text[1 + length] != '!' && text[1 + length] != '?');
}

RowState rows_next(RowReader *rows, Error *error)
{
    while (*rows->position.next) {
        rows->start = rows->position;
        rows->line = ++rows->position.lines_read;
        const char *first = skip_blanks(rows->position.next, rows->delimiter);
        rows->is_comment = starts_comment(first);
        if (rows->is_comment)
            rows->position.next = first + strspn(first, "#");
        if (rows->is_comment && !rows->reads_comments) {
            skip_line(rows);
        } else if (!split_row(rows, error)) {
            /* The lines that its quotes took in are read again. */
            rows->position.lines_read = rows->line;
            skip_line(rows);
            return ROW_BROKEN;
        } else if (rows->count > 0) {
            if (rows->delimiter == ' ' && rows->belong_together)
                join_cells(rows);
            return ROW_READ;
        }
    }
    return ROW_END;
}

bool rows_skim(RowReader *rows, size_t *rows_left)
{
    Error ignored;
    RowState state = ROW_BROKEN;
    for (; state == ROW_BROKEN && *rows_left > 0; --*rows_left)
        state = rows_next(rows, &ignored);
    return state == ROW_READ;
}

bool rows_read_all(RowReader *rows, const char *name, bool (*read_row)(void *context, Error *),
                   void *context, Error *error)
{
    for (RowState state = rows_next(rows, error); state != ROW_END; state = rows_next(rows, error))
        if (state == ROW_BROKEN || !read_row(context, error))
            return WITHIN(error, "%s:%zu", name, rows->line);
    return true;
}

size_t rows_find_delimiter(RowReader *rows, const char *text, DelimiterScore *score, size_t margin,
                           void *context)
{
    const char *winner = ";\t|, ";
    size_t best = 0;
    for (const char *delimiter = winner; *delimiter; delimiter++) {
        rows_begin(rows, text, *delimiter);
        const size_t points = score(rows, context);
        if (points > margin * best) {
            best = points;
            winner = delimiter;
        }
    }
    rows_begin(rows, text, *winner);
    return score(rows, context);
}

bool rows_check_width(const RowReader *rows, Error *error)
{
    return rows->too_wide == 0 ||
           REFUSE(error, "its rows are over the limit of %d columns", MAX_CELLS);
}
