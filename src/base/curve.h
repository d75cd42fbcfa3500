/* A function that a table of two columns gives, such as power over time. */
#pragma once

#include "base/common.h"

typedef struct {
    double x, y;
} Knot;

typedef struct {
    Knot *knots; /* by rising x */
    size_t count;
} Curve;

void curve_free(Curve *curve);

/* The mean between two points within the curve, with straight lines between its knots. */
double curve_mean(const Curve *curve, double from, double until);
