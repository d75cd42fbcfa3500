/* The shape of a log: its delimiter, its header if it has one, and what its columns look like. */
#pragma once

#include "telemetry/cells.h"
#include "text/delimited.h"
#include "text/words.h"

enum { SAMPLE_ROWS = 2048 };

/* From the first SAMPLE_ROWS rows. */
typedef struct {
    char written[1024]; /* its cell of the header */
    char heading[320];  /* that, without labels, and with any unit from a second line */
    Phrase labelled;    /* the device that its labels name; empty if it has none */
    uint64_t identity;  /* a hash of that device, or else of its heading and its cells */
    CellKind kind;      /* of most cells that are not missing */
    bool has_fractions; /* as written, so "1.0" has one */
    bool has_non_integers;
    size_t numbers; /* how many of its cells are */
    double first_number, mean;
    double step;       /* nine in ten of its changes are no larger */
    bool is_monotonic; /* nearly, and not constant */
    bool is_constant;
    bool mostly_repeats; /* most rows repeat the one before */
    bool has_long_runs;  /* dozens of rows in a row share a value */
    bool recurs;         /* its first value comes again */
    size_t round;        /* it goes through this many values over and over; 0 if it does not */
    uint64_t *hashes;    /* of its cells */
} LogColumn;

typedef struct {
    bool has_header;
    size_t width, rows_seen;
    LogColumn *columns;
    uint64_t *hashes; /* where the columns keep theirs */
} LogLayout;

/* How many values they go through over and over, or nearly; 0 if they do not. */
size_t round_of(const uint64_t *hashes, size_t count);

/* Leaves `rows` ready to read the data. The caller frees `columns` and `hashes`. */
bool log_layout_find(LogLayout *layout, RowReader *rows, const char *text, Error *error);
