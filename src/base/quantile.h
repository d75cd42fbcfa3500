/* Quantiles by selection, with no sort. */
#pragma once

#include "base/common.h"

/* The value below which that share of the values lie; it reorders them. NaN if there are none. */
double quantile(double *values, size_t count, double share);
