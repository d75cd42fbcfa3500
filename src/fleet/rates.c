#include "fleet/rates.h"

#include "base/roots.h"

#include <gsl/gsl_cdf.h>
#include <math.h>

/* A symmetric distribution with a spread of 1. */
typedef struct {
    double complex (*density)(double complex z);
    double (*cumulative)(double z);
    double (*quantile)(double p);
    double reach;
} Shape;

static double complex normal_density(double complex z)
{
    return cexp(-z * z / 2) / sqrt(TWO_PI);
}

static double complex lorentzian_density(double complex z)
{
    return 1 / (PI * (1 + z * z));
}

static double lorentzian_cumulative(double z)
{
    return gsl_cdf_cauchy_P(z, 1);
}

static double lorentzian_quantile(double p)
{
    return gsl_cdf_cauchy_Pinv(p, 1);
}

static double complex uniform_density(double complex z)
{
    (void)z;
    return 0.5;
}

static double uniform_cumulative(double z)
{
    return gsl_cdf_flat_P(z, -1, 1);
}

static double uniform_quantile(double p)
{
    return 2 * p - 1;
}

#define BIMODAL_REACH (1 + 9 * PEAK_WIDTH)

static double complex bimodal_density(double complex z)
{
    return (normal_density((z - 1) / PEAK_WIDTH) + normal_density((z + 1) / PEAK_WIDTH)) /
           (2 * PEAK_WIDTH);
}

static double bimodal_cumulative(double z)
{
    return (gsl_cdf_gaussian_P(z - 1, PEAK_WIDTH) + gsl_cdf_gaussian_P(z + 1, PEAK_WIDTH)) / 2;
}

static double bimodal_excess(double z, void *probability)
{
    return bimodal_cumulative(z) - *(double *)probability;
}

static double bimodal_quantile(double p)
{
    return solve_root(bimodal_excess, &p, -BIMODAL_REACH, BIMODAL_REACH);
}

static const Shape shapes[] = {
    [RATES_NORMAL] = {normal_density, gsl_cdf_ugaussian_P, gsl_cdf_ugaussian_Pinv, 9},
    [RATES_LORENTZIAN] = {lorentzian_density, lorentzian_cumulative, lorentzian_quantile, INFINITY},
    [RATES_UNIFORM] = {uniform_density, uniform_cumulative, uniform_quantile, 1},
    [RATES_BIMODAL] = {bimodal_density, bimodal_cumulative, bimodal_quantile, BIMODAL_REACH},
};

/* The probability that each end loses to the cutoff. */
static double cut_tail(const FleetSettings *fleet)
{
    const double z = fleet->cutoff / fleet->spread;
    return isfinite(z) ? shapes[fleet->distribution].cumulative(-z) : 0;
}

void rates_from_quantiles(const FleetSettings *fleet, double *values, size_t count)
{
    const Shape *shape = &shapes[fleet->distribution];
    const double tail = cut_tail(fleet);
    for (size_t i = 0; i < count; i++) {
        const double z = fleet->spread > 0 ? shape->quantile(tail + values[i] * (1 - 2 * tail)) : 0;
        values[i] = clamp(fleet->spread * z, -fleet->cutoff, fleet->cutoff);
    }
}

double complex rates_density(const FleetSettings *fleet, double complex e)
{
    return shapes[fleet->distribution].density(e / fleet->spread) /
           (fleet->spread * (1 - 2 * cut_tail(fleet)));
}

double rates_reach(const FleetSettings *fleet)
{
    if (fleet->spread == 0)
        return 0;
    return lesser(fleet->cutoff, fleet->spread * shapes[fleet->distribution].reach);
}
