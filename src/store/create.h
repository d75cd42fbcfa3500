/* Lays out a new result file. */
#pragma once

#include "store/layout.h"

/* Writes everything but the fields' values. Each field is one contiguous dataset whose place is
   fixed here, so HDF5's own structures never change again and no kill can damage them. The places
   go to `offsets`. On failure errno holds the cause, if the system gave one. */
bool create_skeleton(const char *path, const Layout *layout, const Provenance *provenance,
                     int64_t *offsets);
