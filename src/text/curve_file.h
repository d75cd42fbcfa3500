/* Reads a curve from a table, with or without a header. */
#pragma once

#include "base/curve.h"
#include "text/units.h"

typedef struct {
    const char *const *words; /* that its heading may mention; the first is its name */
    UnitSet units;            /* SECONDS may be timestamps too */
} CurveColumn;

/* Rows may come in any order. `name` is what messages call the text. */
bool curve_parse(Curve *curve, const char *text, const char *name, CurveColumn x, CurveColumn y,
                 Error *error);

/* Sorts the knots and drops repeats; refuses two values at one x, and fewer than two knots. */
bool curve_arrange(Curve *curve, const char *x_name, Error *error);
