/* The range of a variable over a selection. It takes one pass, and no memory to speak of. */
#pragma once

#include "scenario/settings.h"
#include "store/selection.h"

typedef struct {
    size_t width;                 /* values a point */
    size_t counts[MAX_HARMONICS]; /* of the points, for each of those that is selected */
    double min[MAX_HARMONICS], max[MAX_HARMONICS];
    size_t with_bit[MAX_FLAG_BITS]; /* how many values have each bit set */
} FieldStats;

/* For a variable with one value a point, or one for each harmonic. */
bool gather_stats(const Result *result, const Field *field, const Selection *selection,
                  FieldStats *stats, Error *error);
