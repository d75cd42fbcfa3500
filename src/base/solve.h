/* Scalar equations, solved with GSL. */
#pragma once

#include "base/common.h"

typedef double Function(double x, void *context);

/* GSL aborts on errors unless told not to. Call this before using it; it affects the process. */
void gsl_use_status_codes(void);

/* A root of `f` between two points at which its signs differ, to rounding; NaN if they do not. */
double solve_root(Function *f, void *context, double low, double high);
