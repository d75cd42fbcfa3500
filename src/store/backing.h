/* The inside of a Result, shared by the code that opens one and the code that reads it. */
#pragma once

#include "store/h5.h"
#include "store/result.h"

typedef struct Backing {
    const double *record; /* for a result in memory; else the rest applies */
    hid_t file;
    hid_t fields[MAX_FIELDS];
    char *path;
    void **owned; /* blocks to free on closing */
    size_t owned_count;
} Backing;
