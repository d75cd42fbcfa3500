/* What to take from each axis of a result: all of it, some coordinates, one, or a mean. */
#pragma once

#include "store/result.h"

#define NOT_KEPT SIZE_MAX

typedef struct {
    size_t count;
    size_t *indices; /* that are kept, in the axis's order; NULL if all are */
    size_t *places;  /* of each index among those, or NOT_KEPT */
} Subset;

typedef struct {
    enum { KEEP, PICK, AVERAGE } action[MAX_DIMS];
    size_t index[MAX_DIMS];   /* for PICK */
    Subset subsets[MAX_DIMS]; /* for the other two */
} Selection;

void selection_free(Selection *selection);

/* Each of these three takes an axis by its own name or its key's. */
bool find_axis(const Layout *layout, const char *axis, size_t *dim, Error *error);

/* `values` is one coordinate, "FROM:TO" with either end optional, or "A,B,C". Each may have a
   unit. */
bool selection_pick(Selection *selection, const Layout *layout, const char *axis,
                    const char *values, Error *error);
bool selection_average(Selection *selection, const Layout *layout, const char *axis, Error *error);

/* The layout with only the coordinates that are kept. Both arguments must outlive it. */
void selection_layout(const Selection *selection, const Layout *layout, Layout *narrowed);

/* The part of a field that the picks leave. */
Hyperslab selection_hyperslab(const Selection *selection, const Layout *layout, const Field *field);

/* Where value `index` of that slab goes once the averaged axes and the coordinates that are not
   kept are gone; or NOT_KEPT. `dims` are the field's. */
size_t selection_place(const Selection *selection, const size_t *dims, const Hyperslab *slab,
                       size_t index);
