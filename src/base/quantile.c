#include "base/quantile.h"

#include <gsl/gsl_statistics_double.h>

double quantile(double *values, size_t count, double share)
{
    if (count == 0)
        return NAN;
    const double place = share * (double)(count - 1);
    const size_t below = (size_t)place;
    const double low = gsl_stats_select(values, 1, count, below);
    /* Selecting has left the greater values after it. */
    const double high =
        below + 1 < count ? gsl_stats_min(values + below + 1, 1, count - below - 1) : low;
    return low + (place - (double)below) * (high - low);
}
