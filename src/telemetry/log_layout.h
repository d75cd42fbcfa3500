/* The shape of a log: its delimiter, its header if it has one, and what its columns look like. */
#pragma once

#include "telemetry/cells.h"
#include "text/delimited.h"

enum { SAMPLE_ROWS = 2048 };

/* From the first SAMPLE_ROWS rows. */
typedef struct {
    char heading[96]; /* with the unit from a second line of the header; empty if there is none */
    CellKind kind;    /* of most cells that are not missing */
    bool has_fractions;
    double first_number;
    bool is_monotonic; /* nearly, and not constant */
    bool is_constant;
    bool is_sticky; /* most rows repeat the one before */
    bool recurs;    /* its first value comes again */
    size_t round;   /* it goes through this many values over and over; 0 if it does not */
} LogColumn;

typedef struct {
    bool has_header;
    size_t width, rows_seen;
    LogColumn *columns;
} LogLayout;

/* Leaves `rows` ready to read the data. The caller frees `columns`. */
bool log_layout_find(LogLayout *layout, RowReader *rows, const char *text, Error *error);
