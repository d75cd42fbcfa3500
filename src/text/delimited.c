#include "text/delimited.h"

#include <stdlib.h>
#include <string.h>

void rows_begin(Rows *rows, const char *text, char delimiter)
{
    rows->next = text;
    rows->delimiter = delimiter;
    rows->lines_read = rows->line = rows->count = 0;
}

void rows_free(Rows *rows)
{
    free(rows->storage);
    rows->storage = NULL;
    rows->room = 0;
}

/* The length of the blank at `at`: a space, a no-break space, or a tab that does not delimit. */
static size_t blank_at(const char *at, char delimiter)
{
    if (at[0] == ' ' || (at[0] == '\t' && delimiter != '\t'))
        return 1;
    return at[0] == '\xc2' && at[1] == '\xa0' ? 2 : 0;
}

static const char *skip_blanks(const char *at, char delimiter)
{
    for (size_t length; (length = blank_at(at, delimiter)) > 0;)
        at += length;
    return at;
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
    while ((at = strchr(at + 1, '"')) && at[1] == '"')
        at++;
    return at;
}

static const char *cell_end(const char *at, char delimiter)
{
    const char stops[] = {'\n', delimiter, delimiter == ' ' ? '\t' : '\0', '\0'};
    return at + strcspn(at, stops);
}

/* Appends a cell to the row's storage, which may move. */
static bool store_cell(Rows *rows, size_t *used, const char *begin, const char *end, bool quoted)
{
    const size_t length = (size_t)(end - begin);
    if (*used + length + 1 > rows->room) {
        const size_t room = 2 * (*used + length) + 256;
        char *storage = realloc(rows->storage, room);
        if (!storage)
            return false;
        rows->storage = storage;
        rows->room = room;
    }
    char *cell = rows->storage + *used, *to = cell;
    if (quoted) {
        for (const char *from = begin; from < end; from += *from == '"' ? 2 : 1) {
            rows->lines_read += *from == '\n';
            *to++ = *from;
        }
    } else {
        to = mempcpy(cell, begin, length);
    }
    trim_end(cell, to);
    *used += length + 1;
    return true;
}

static bool split_row(Rows *rows, Error *error)
{
    size_t offsets[MAX_CELLS], used = 0, cells = 0, filled = 0;
    const char *at = rows->next;
    rows->count = 0;
    for (;; at++) {
        at = skip_blanks(at, rows->delimiter);
        const bool quoted = *at == '"';
        const char *end = quoted ? closing_quote(at) : cell_end(at, rows->delimiter);
        if (!end)
            return REFUSE(error, "a quote opens here and never closes");
        if (cells == MAX_CELLS)
            return REFUSE(error, "the row is over the limit of %d columns", MAX_CELLS);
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
    rows->next = at + (*at == '\n');
    rows->count = filled;
    for (size_t i = 0; i < filled; i++)
        rows->cells[i] = rows->storage + offsets[i];
    return true;
}

static void skip_line(Rows *rows)
{
    const char *end = strchrnul(rows->next, '\n');
    rows->next = end + (*end == '\n');
}

RowState rows_next(Rows *rows, Error *error)
{
    while (*rows->next) {
        rows->line = ++rows->lines_read;
        const char *start = skip_blanks(rows->next, rows->delimiter);
        /* "#7,1.5" is a row that happens to start with a name like that. */
        rows->is_comment = start[0] == '#' && (start[1] < '0' || start[1] > '9');
        if (rows->is_comment)
            rows->next = start + strspn(start, "#");
        if (rows->is_comment && !rows->reads_comments) {
            skip_line(rows);
        } else if (!split_row(rows, error)) {
            skip_line(rows);
            return ROW_BROKEN;
        } else if (rows->count > 0) {
            return ROW_READ;
        }
    }
    return ROW_END;
}
