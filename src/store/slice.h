/* Picks values out of a result: at some coordinates, and averaged over some axes. */
#pragma once

#include "store/result.h"

typedef struct {
    enum { KEEP, PICK, AVERAGE } action[MAX_DIMS];
    size_t index[MAX_DIMS]; /* for PICK */
} Selection;

/* Each takes an axis by its own name or its key's. `value` may have a unit. */
bool selection_pick(Selection *selection, const Layout *layout, const char *axis, const char *value,
                    Error *error);
bool selection_average(Selection *selection, const Layout *layout, const char *axis, Error *error);

/* The part of a field that the picks leave. */
Hyperslab selection_hyperslab(const Selection *selection, const Layout *layout, const Field *field);

/* Finds a field, or says what may have been meant. */
const Field *field_named(const Layout *layout, const char *name, Error *error);

typedef struct {
    const Field *field;
    size_t rank, dims[MAX_RANK]; /* the axes that are left */
    size_t count;
    double *values; /* for the caller to free */
} Slice;

/* An average leaves NaN out, and so pending points and padding. */
bool slice_read(Slice *slice, const Result *result, const Field *field, const Selection *selection,
                Error *error);

typedef struct {
    size_t rank, dims[MAX_DIMS];
} SliceAxes;

/* The axes that any of the slices lies on, in the order of the slice that has most. */
SliceAxes slice_axes(const Layout *layout, const Slice *slices, size_t count);
