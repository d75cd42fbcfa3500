/* Scalar equations, solved with GSL. */
#pragma once

#include "base/common.h"

typedef double ScalarFunction(double x, void *context);

/* GSL aborts on errors unless told not to. Call this before using it; it affects the process. */
void gsl_use_status_codes(void);

/* The least value of `f` between two points, given a point between them that is below both. */
double solve_minimum(ScalarFunction *f, void *context, double low, double inside, double high);

/* A root of `f` between two points at which its signs differ, to rounding; NaN if they do not. */
double solve_root(ScalarFunction *f, void *context, double low, double high);

/* As solve_root, but to a share of the interval, for a function that is slow. */
double solve_root_roughly(ScalarFunction *f, void *context, double low, double high, double share);
