/* What lies behind a Result: an open file, of which nothing is trusted, or records in memory. */
#pragma once

#include "base/error.h"
#include "store/h5.h"
#include "store/layout.h"

enum { COORDINATE_CHUNK = 4096 };

/* Coordinates are read on demand and in chunks, because an axis can be very long. */
typedef struct {
    size_t first, count;
    double values[COORDINATE_CHUNK];
} CoordinateChunk;

typedef struct Backing {
    const double *records; /* for a result in memory; else the rest applies */
    const char *path, *version;
    hid_t file, datasets[MAX_FIELDS];
    size_t dataset_count;
    CoordinateChunk *coordinates[MAX_DIMS];
    void **owned; /* memory to free on closing */
    size_t owned_count, owned_capacity;
} Backing;

/* Finds out what an HDF5 file holds. All start zeroed; close the backing even after a failure. */
bool backing_open(Backing *backing, const char *path, Layout *layout, Provenance *provenance,
                  Error *error);
void backing_close(Backing *backing);
