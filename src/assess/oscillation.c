#include "assess/oscillation.h"

#include "dde/measure/output_variables.h"

#define WHOLE_FLEET SIZE_MAX

double amplification_threshold(const Fleet *fleet, JobRange jobs)
{
    const double aligned = fleet_aligned_std(fleet, jobs) / fleet_independent_std(fleet, jobs);
    /* If one job is nearly all the fleet, halfway is within a throttle's mere effect on it. */
    return clamp((1 + aligned) / 2, 1.1, 3);
}

static double amplification_in(const Variant *variant, size_t scope)
{
    return scope == WHOLE_FLEET ? variant_value(variant, "dde_amplification")
                                : variant_values(variant, "dde_domain_amplification")[scope];
}

static const double *order_in(const Variant *variant, size_t scope)
{
    const size_t harmonics = (size_t)variant->study->fixed.record.harmonics;
    return scope == WHOLE_FLEET ? variant_values(variant, "dde_r")
                                : variant_values(variant, "dde_domain_r") + scope * harmonics;
}

/* Finds the line that throttling adds most to, and interpolates it by a parabola in log density. */
static double strongest_frequency(const Variant *variant, const Variant *baseline)
{
    const Settings *settings = &variant->study->first.settings;
    const double *density = variant_values(variant, "dde_psd"),
                 *usual = variant_values(baseline, "dde_psd");
    const bool has_background = settings->background.file;
    const size_t bins = (size_t)segment_size(settings) / 2;
    size_t peak = 1;
    for (size_t k = 2; k < bins; k++)
        if (density[k] - has_background * usual[k] > density[peak] - has_background * usual[peak])
            peak = k;
    const double before = log(density[peak - 1]), at = log(density[peak]),
                 after = log(density[peak + 1]);
    const double shift = (after - before) / (2 * (2 * at - before - after));
    return ((double)peak + (fabs(shift) <= 0.5 ? shift : 0)) /
           (segment_size(settings) * settings->record.power_interval);
}

static bool is_some_jobs_rate(const Variant *variant, double frequency)
{
    const double *rates = variant_values(variant, "dde_job_rate");
    for (int64_t i = 0; i < variant->study->first.settings.fleet.jobs; i++)
        if (fabs(frequency / rates[i] - 1) < 0.05)
            return true;
    return false;
}

/* A controller that hunts crowds the jobs into computing whenever it slows them, which reads as
   order. So weak order counts only if the oscillation is at that harmonic of some job. */
static void find_order(Oscillation *oscillation, const Variant *variant, const Variant *baseline,
                       size_t scope)
{
    const double *order = order_in(variant, scope), *chance = order_in(baseline, scope);
    oscillation->frequency = strongest_frequency(variant, baseline);
    double greatest = 0;
    bool is_ordered = false;
    for (int m = 0; m < variant->study->fixed.record.harmonics; m++) {
        const double gained = order[m] - chance[m], possible = 1 - chance[m];
        is_ordered |=
            gained > possible / 2 || (gained > lesser(possible / 10, chance[m]) &&
                                      is_some_jobs_rate(variant, oscillation->frequency / (m + 1)));
        greatest = greater(greatest, order[m]);
    }
    /* One tight cluster raises every harmonic alike, so the lowest of the strong ones is named. */
    for (int m = 0; is_ordered && oscillation->harmonic == 0; m++)
        if (!(order[m] < 0.9 * greatest))
            oscillation->harmonic = m + 1;
    oscillation->order = is_ordered ? order[oscillation->harmonic - 1] : greatest;
}

Oscillation find_oscillation(const ControlTree *tree, const Variant *variant,
                             const Variant *baseline, bool beyond_baseline)
{
    const Site *site = &variant->study->site;
    size_t worst = WHOLE_FLEET;
    double excess = 1;
    for (size_t i = 0; i <= site->count && (worst != WHOLE_FLEET || excess == 1); i++) {
        const size_t scope = i == 0 ? WHOLE_FLEET : i - 1;
        const JobRange jobs = i == 0 ? tree->whole.jobs : tree->controllers[scope].sum.jobs;
        const double amplification = amplification_in(variant, scope);
        if (!(amplification > 1))
            continue;
        if (baseline && beyond_baseline && amplification < 1.02 * amplification_in(baseline, scope))
            continue;
        const double ratio = amplification / amplification_threshold(&tree->fleet, jobs);
        if (ratio > excess) {
            excess = ratio;
            worst = scope;
        }
    }
    Oscillation oscillation = {.is_present = excess > 1,
                               .domain = worst == WHOLE_FLEET ? NULL : site->names[worst],
                               .order = NAN,
                               .frequency = NAN};
    if (oscillation.is_present && baseline)
        find_order(&oscillation, variant, baseline, worst);
    return oscillation;
}
