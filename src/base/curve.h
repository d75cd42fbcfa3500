/* A function that a table of two columns gives, such as power over time. */
#pragma once

#include "base/error.h"
#include "base/units.h"

typedef struct {
    double x, y;
} Knot;

typedef struct {
    Knot *knots; /* by rising x */
    size_t count;
} Curve;

typedef struct {
    const char *const *words; /* that its heading may mention; the first is its name */
    Measure measure;          /* SECONDS may be timestamps too */
} CurveColumn;

/* Rows may come in any order. `name` is what messages call the text. */
bool curve_parse(Curve *curve, const char *text, const char *name, CurveColumn x, CurveColumn y,
                 Error *error);
void curve_free(Curve *curve);

/* Sorts the knots and drops repeats; refuses two values at one x, and fewer than two knots. */
bool curve_arrange(Curve *curve, const char *x_name, Error *error);

/* The mean between two points within the curve, with straight lines between its knots. */
double curve_mean(const Curve *curve, double from, double until);
