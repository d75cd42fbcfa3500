#include "assess/oscillation.h"

#include "assess/locked_group.h"
#include "dde/measure/output_variables.h"
#include "fleet/baseline.h"

/* A throttle that raises the RMS swing by this factor, and adds this share of A to it in
   quadrature, swings even if the jobs are too few to reach the threshold. */
#define NOTABLE_FACTOR 1.25
#define NOTABLE_SHARE 0.1

/* A throttle that barely acts still changes the amplification by less than this factor. */
#define BEYOND_CONTROL 1.02

double amplification_threshold(const Fleet *fleet, JobRange jobs)
{
    return threshold_for(fleet_aligned_std(fleet, jobs) / fleet_independent_std(fleet, jobs));
}

static double amplification_in(const Variant *variant, size_t domain)
{
    return domain == NO_DOMAIN ? variant_value(variant, "dde_amplification")
                               : variant_values(variant, "dde_domain_amplification")[domain];
}

/* Gap filling lowers the `usual` amplification, and must not hide what the throttle adds to it. */
static double excess_in(const Fleet *fleet, const PowerSum *sum, double amplification,
                        double of_control, bool started_aligned)
{
    const double unit = fleet->swing * fleet_independent_std(fleet, sum->jobs);
    if (!(unit > 0))
        return 0;
    const double usual = fleet_net_independent_std(fleet, sum->jobs) / unit;
    if (!(amplification > usual))
        return 0;
    double allowed = amplification_threshold(fleet, sum->jobs);
    if (started_aligned)
        return (amplification - usual) / (allowed - usual);
    const double level = greater(usual, of_control);
    const double notable =
        greater(NOTABLE_FACTOR * level, hypot(level, NOTABLE_SHARE * sum->power.swing / unit));
    allowed = lesser(greater(allowed, BEYOND_CONTROL * level), notable);
    return greater(amplification - level, 0) / (allowed - level);
}

Oscillation find_oscillation(const ControlTree *tree, const Variant *variant,
                             const Variant *unthrottled, bool started_aligned)
{
    Oscillation worst = {.excess = 0, .domain = NO_DOMAIN};
    for (size_t i = 0; i <= variant->study->site.count; i++) {
        const size_t domain = i == 0 ? NO_DOMAIN : i - 1;
        const PowerSum *sum = i == 0 ? &tree->whole : &tree->controllers[domain].sum;
        const double excess =
            excess_in(&tree->fleet, sum, amplification_in(variant, domain),
                      unthrottled ? amplification_in(unthrottled, domain) : 0, started_aligned);
        if (excess > worst.excess)
            worst = (Oscillation){.excess = excess, .domain = domain};
        if (domain == NO_DOMAIN && excess > 1)
            break;
    }
    return worst;
}

/* The line is interpolated by a parabola in log density. */
double strongest_frequency(const Variant *variant, const Variant *unthrottled)
{
    const Settings *settings = &variant->study->first.settings;
    const double *density = variant_values(variant, "dde_psd"),
                 *usual = variant_values(unthrottled, "dde_psd");
    const size_t bins = (size_t)segment_size(settings) / 2;
    size_t peak = 1;
    for (size_t k = 2; k < bins; k++)
        if (density[k] - usual[k] > density[peak] - usual[peak])
            peak = k;
    const double before = log(density[peak - 1]), at = log(density[peak]),
                 after = log(density[peak + 1]);
    const double shift = (after - before) / (2 * (2 * at - before - after));
    return ((double)peak + (fabs(shift) <= 0.5 ? shift : 0)) /
           (segment_size(settings) * settings->record.power_interval);
}
