/* Picks values out of a result: at some coordinates, and averaged over some axes. */
#pragma once

#include "store/selection.h"

/* Finds a field, or says what may have been meant. */
const Field *field_named(const Layout *layout, const char *name, Error *error);

typedef struct {
    const Field *field;
    size_t rank, dims[MAX_RANK]; /* the axes that are left */
    size_t count;
    bool is_mean;
    double *values;
    double *errors; /* the standard errors, if it is a mean */
} Slice;

/* An average leaves NaN out, and so pending points and padding. Free the slice either way. */
bool slice_read(Slice *slice, const Result *result, const Field *field, const Selection *selection,
                Error *error);
void slice_free(Slice *slice);

typedef struct {
    size_t rank, dims[MAX_DIMS];
} SliceAxes;

/* The axes that any of the slices lies on, in the order of the slice that has most. */
SliceAxes slice_axes(const Layout *layout, const Slice *slices, size_t count);
