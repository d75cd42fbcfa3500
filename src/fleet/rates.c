#include "fleet/rates.h"

#include "base/roots.h"

#include <gsl/gsl_cdf.h>

/* Each distribution is symmetric, and is written in z = e / spread. */

#define NORMAL_REACH 9
#define BIMODAL_REACH (1 + NORMAL_REACH * PEAK_WIDTH)

static double complex normal_density(double complex z)
{
    return cexp(-z * z / 2) / sqrt(TWO_PI);
}

static double complex density(int distribution, double complex z)
{
    switch (distribution) {
    case RATES_NORMAL:
        return normal_density(z);
    case RATES_LORENTZIAN:
        return 1 / (PI * (1 + z * z));
    case RATES_UNIFORM:
        return 0.5;
    default:
        return (normal_density((z - 1) / PEAK_WIDTH) + normal_density((z + 1) / PEAK_WIDTH)) /
               (2 * PEAK_WIDTH);
    }
}

static double cdf(int distribution, double z)
{
    switch (distribution) {
    case RATES_NORMAL:
        return gsl_cdf_ugaussian_P(z);
    case RATES_LORENTZIAN:
        return gsl_cdf_cauchy_P(z, 1);
    case RATES_UNIFORM:
        return gsl_cdf_flat_P(z, -1, 1);
    default:
        return (gsl_cdf_gaussian_P(z - 1, PEAK_WIDTH) + gsl_cdf_gaussian_P(z + 1, PEAK_WIDTH)) / 2;
    }
}

static double bimodal_excess(double z, void *probability)
{
    return cdf(RATES_BIMODAL, z) - *(double *)probability;
}

static double inverse_cdf(int distribution, double p)
{
    switch (distribution) {
    case RATES_NORMAL:
        return gsl_cdf_ugaussian_Pinv(p);
    case RATES_LORENTZIAN:
        return gsl_cdf_cauchy_Pinv(p, 1);
    case RATES_UNIFORM:
        return 2 * p - 1;
    default:
        return solve_root(bimodal_excess, &p, -BIMODAL_REACH, BIMODAL_REACH);
    }
}

/* The probability that each end loses to the cutoff. */
static double cut_tail(const FleetSettings *fleet)
{
    const double z = fleet->cutoff / fleet->spread;
    return isfinite(z) ? cdf(fleet->distribution, -z) : 0;
}

void rates_from_quantiles(const FleetSettings *fleet, double *values, size_t count)
{
    const double tail = cut_tail(fleet);
    for (size_t i = 0; i < count; i++) {
        const double p = tail + values[i] * (1 - 2 * tail);
        const double z = fleet->spread > 0 ? inverse_cdf(fleet->distribution, p) : 0;
        values[i] = clamp(fleet->spread * z, -fleet->cutoff, fleet->cutoff);
    }
}

double complex rates_density(const FleetSettings *fleet, double complex e)
{
    return density(fleet->distribution, e / fleet->spread) /
           (fleet->spread * (1 - 2 * cut_tail(fleet)));
}

double rates_max_offset(const FleetSettings *fleet)
{
    static const double reach[] = {[RATES_NORMAL] = NORMAL_REACH,
                                   [RATES_LORENTZIAN] = INFINITY,
                                   [RATES_UNIFORM] = 1,
                                   [RATES_BIMODAL] = BIMODAL_REACH};
    if (fleet->spread == 0)
        return 0;
    return lesser(fleet->cutoff, fleet->spread * reach[fleet->distribution]);
}
