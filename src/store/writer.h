/* Writes points into a result file so that no kill, at any moment, can damage it: the values go in
   with plain writes at fixed places, and a point is marked done only once they are on disk. */
#pragma once

#include "base/cancel.h"
#include "store/layout.h"
#include "store/output_file.h"

typedef struct {
    const Layout *layout;
    const OutputFile *output; /* NULL until it is opened */
    int descriptor;           /* -1 when closed */
    bool published;
    bool held; /* commits do not publish it */
    int64_t offsets[MAX_FIELDS];
} Writer;

typedef struct {
    size_t row;
    const double *record;
} Row;

/* Makes a claimed output's draft, with every point pending. The first commit publishes it; until
   then what is there is untouched. */
bool writer_create(Writer *writer, const OutputFile *output, const Layout *layout,
                   const Provenance *provenance, CancelCallback cancel, Error *error);

/* Opens a claimed output that has this layout, to go on with it. */
bool writer_reopen(Writer *writer, const OutputFile *output, const Layout *layout, Error *error);

/* Stores some points, or none. It sorts `rows`. */
bool writer_commit(Writer *writer, Row *rows, size_t count, Error *error);

/* Returns `ok`, unless closing shows that a write had failed. A zeroed writer may be closed. */
bool writer_close(Writer *writer, bool ok, Error *error);

/* HDF5 crashes in its clean-up at exit if a write has failed. A program calls this first of all. */
void store_skip_exit_cleanup(void);
