/* One axis of a sweep: a key and the values it takes. */
#pragma once

#include "scenario/keys.h"

enum { MAX_POINTS = 1000000000 };

/* A result stores its table of points in its scenario, which must stay within MAX_YAML_BYTES. */
enum { MAX_TABLE_ROWS = 30000 };

typedef struct {
    const Key *key;
    Scale scale; /* shared by all its values */
    size_t count;
    double *list; /* the values, which the owner frees; NULL for a range */
    double from, to;
    bool logarithmic;
    bool is_column; /* of a table of points: it moves with the axis of rows, which comes before */
    bool from_file; /* and not from the command line, where overriding is the point */
} SweepAxis;

/* The factor by which the axis multiplies the number of points. */
static inline size_t axis_extent(const SweepAxis *axis)
{
    return axis->is_column ? 1 : axis->count;
}

bool check_sweepable(const Key *key, Error *error);

/* A range as the user wrote it; parts left out are NULL. */
typedef struct {
    const char *from, *to, *count, *step, *scale;
} RangeText;

bool axis_from_range(SweepAxis *axis, const Key *key, RangeText range, Error *error);

/* Only a column's values may repeat. */
bool axis_from_list(SweepAxis *axis, const Key *key, const char *const *items, size_t count,
                    bool is_column, Error *error);

/* It may change `values`, to put them all in one unit. */
bool axis_from_column(SweepAxis *axis, const Key *key, Quantity *values, size_t count,
                      Error *error);

/* "from:to:count", "from:to:count:log" or "a,b,c". */
bool axis_from_text(SweepAxis *axis, const Key *key, const char *text, Error *error);

Quantity axis_value(const SweepAxis *axis, size_t index);
bool axis_equal(const SweepAxis *a, const SweepAxis *b);
void axis_write_yaml(const SweepAxis *axis, FILE *stream);

bool axis_copy(SweepAxis *copy, const SweepAxis *axis);
