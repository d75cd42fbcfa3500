/* Slices of a result as JSON: their axes, and their values as nested arrays. */
#pragma once

#include "store/slice.h"

#include <stdio.h>

typedef struct {
    size_t rank, dims[MAX_DIMS];
} SliceAxes;

/* The axes that any of the slices lies on, in the order of the slice that has most. */
SliceAxes slice_axes(const Layout *layout, const Slice *slices, size_t count);

bool write_slices_json(FILE *stream, const Layout *layout, const Slice *slices, size_t count,
                       Error *error);
