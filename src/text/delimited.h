/* Splits delimited text (CSV and its relatives) into rows of cells. */
#pragma once

#include "base/error.h"

enum { MAX_CELLS = 1024 };

/* The delimiters that people use, in the order to try them. A space stands for any run of
   spaces and tabs. */
#define DELIMITERS ",;\t| "

typedef struct {
    const char *next; /* the text still to read */
    char delimiter;
    bool reads_comments; /* as rows, without their "#" */
    size_t lines_read;

    /* The current row. Cells are unquoted and trimmed, and empty ones at its end are dropped. */
    size_t line;
    bool is_comment;
    size_t count;
    char *cells[MAX_CELLS];

    char *storage;
    size_t room;
} Rows;

typedef enum { ROW_READ, ROW_END, ROW_BROKEN } RowState;

/* Starts, or starts again, at the top of `text`. `rows` is zeroed before its first use. */
void rows_begin(Rows *rows, const char *text, char delimiter);

/* Moves to the next row that is not blank, nor a "#" comment unless those are read. */
RowState rows_next(Rows *rows, Error *error);

/* A cell that the current row lacks is empty. */
static inline char *rows_cell(const Rows *rows, size_t column)
{
    return column < rows->count ? rows->cells[column] : "";
}

/* Goes back to a place at which `next` and `lines_read` had those values. */
static inline void rows_rewind(Rows *rows, const char *next, size_t lines_read)
{
    rows->next = next;
    rows->lines_read = lines_read;
}

void rows_free(Rows *rows);
