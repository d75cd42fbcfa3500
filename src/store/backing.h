/* What lies behind a Result: an open file, of which nothing is trusted, or a record in memory. */
#pragma once

#include "base/error.h"
#include "store/h5.h"
#include "store/layout.h"

typedef struct Backing {
    const double *record; /* for a result in memory; else the rest applies */
    const char *path, *version;
    hid_t file, datasets[MAX_FIELDS];
    size_t dataset_count;
    double *coordinates[MAX_DIMS]; /* read on demand, so that resuming never loads a long axis */
    void **owned;                  /* memory to free on closing */
    size_t owned_count, owned_capacity;
} Backing;

/* Finds out what an HDF5 file holds. All start zeroed; close the backing even after a failure. */
bool backing_open(Backing *backing, const char *path, Layout *layout, Provenance *provenance,
                  Error *error);
void backing_close(Backing *backing);
