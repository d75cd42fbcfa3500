/* Splits delimited text (CSV and its relatives) into rows of cells. */
#pragma once

#include "base/error.h"

enum { MAX_CELLS = 1024, MAX_TITLE_ROWS = 50 };
#define NO_COLUMN SIZE_MAX

typedef struct {
    const char *next;
    size_t lines_read;
} TextPosition;

typedef struct {
    TextPosition position; /* of the text still to read; set it to go back */
    char delimiter;        /* a space stands for any run of spaces and tabs */
    bool reads_comments;   /* as rows, without their "#" */
    /* Whether two cells that only spaces part are one, as "46 W" is. It may be NULL. */
    bool (*belong_together)(const char *first, const char *second, size_t column);

    /* The current row. Cells are unquoted and trimmed, and empty ones at its end are dropped. */
    TextPosition start;
    size_t line;
    bool is_comment;
    size_t count, dropped;
    char *cells[MAX_CELLS];

    size_t too_wide; /* how many rows have been over MAX_CELLS, with any delimiter */

    char *storage; /* of the cells, for the caller to free */
    size_t capacity;
} RowReader;

typedef enum { ROW_READ, ROW_END, ROW_BROKEN } RowState;

/* Starts, or starts again, at the top of `text`. `rows` is zeroed before its first use. */
void rows_begin(RowReader *rows, const char *text, char delimiter);

/* Reads the first rows of a text, and rates how well they suit its kind of file, from 0 up. */
typedef size_t DelimiterScore(RowReader *rows, void *context);

/* Tries ";", tab, "|", "," and space, in that order: a comma may be a decimal mark, and a space
   part of a cell. A later one wins with over `margin` times the best score so far. Returns the
   winner's score, and leaves `rows` and `context` as its trial does. */
size_t rows_find_delimiter(RowReader *rows, const char *text, DelimiterScore *score, size_t margin,
                           void *context);

/* Refuses a text in which the search met rows over the limit on columns. */
bool rows_check_width(const RowReader *rows, Error *error);

/* Moves to the next row that is not blank, nor a "#" comment unless those are read. */
RowState rows_next(RowReader *rows, Error *error);

/* Moves to the next row that is not broken, and takes each row that it reads from `*rows_left`.
   False once those, or the text, run out. */
bool rows_skim(RowReader *rows, size_t *rows_left);

/* Calls `read_row` for each row that is left. An error starts with `name` and the line. */
bool rows_read_all(RowReader *rows, const char *name, bool (*read_row)(void *context, Error *),
                   void *context, Error *error);

/* A cell that the current row lacks is empty. */
static inline char *rows_cell(const RowReader *rows, size_t column)
{
    return column < rows->count ? rows->cells[column] : "";
}

/* Ends a message about a row that has more cells than its header. */
static inline const char *rows_width_hint(const RowReader *rows)
{
    return rows->delimiter == ',' ? "; with decimal commas, separate the columns by semicolons"
                                  : "";
}
