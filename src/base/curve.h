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

/* With straight lines between the knots, and level beyond the ends. */
double curve_at(const Curve *curve, double x);

/* The mean between two points within the curve, with straight lines between its knots. */
double curve_mean(const Curve *curve, double from, double until);
