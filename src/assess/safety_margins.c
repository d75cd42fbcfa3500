#include "assess/safety_margins.h"

#include "assess/remedies.h"
#include "theory/onset.h"

static bool margins_from_theory(SafetyMargins *margins, const Study *study, Error *error)
{
    margins->critical_frequency = NAN;
    margins->critical_gain = margins->theory_gain = margins->theory_delay = NAN;
    if (onset_model.why_inapplicable(&study->first))
        return true;
    Changes changes = {0};
    changes_add(&changes, "models", "onset");
    changes_add(&changes, "record.harmonics", "1");
    Variant variant;
    const bool ok = variant_solve(&variant, study->scenario, &changes, 1, error);
    if (ok) {
        const unsigned cautions = (unsigned)variant_value(&variant, "onset_status");

        margins->critical_gain = variant_value(&variant, "onset_gain_critical");
        margins->critical_frequency = variant_value(&variant, "onset_frequency");
        margins->theory_gain = variant_value(&variant, "onset_gain_margin");
        margins->theory_delay = variant_value(&variant, "onset_delay_margin");

        margins->is_rough = cautions & (ONSET_FEW_JOBS | ONSET_ALIASED);
        margins->cap_is_idle = cautions & ONSET_IDLE;
        if (margins->cap_is_idle) /* the theory leaves out the peaks, which are all that couples
                                     them */
            margins->critical_gain = margins->theory_gain = margins->theory_delay = NAN;
    }
    variant_free(&variant);
    changes_free(&changes);
    return ok;
}

/* The first rung at which the fleet is no longer scattered. A ladder ends with 0. */
static bool first_unsafe(const Classification *now, const Scenario *scenario,
                         Adjustment *adjustment, const double *amounts, double *found, double *last,
                         Error *error)
{
    bool ok = true, scattered = now->verdict == SCATTERED;
    *found = *last = NAN;
    for (; ok && scattered && *amounts != 0; amounts++) {
        Changes changes = adjusted(adjustment, *amounts, now, scenario);
        ok = changes.count > 0 && stays_scattered(scenario, &changes, &scattered, NULL, error);
        if (changes.count == 0)
            error->fault = FAULT_INPUT; /* there is nothing to turn up */
        changes_free(&changes);
        if (ok) {
            *last = *amounts;
            *found = scattered ? INFINITY : *amounts;
        }
    }
    return ok || error->fault == FAULT_INPUT;
}

bool find_margin(Assessment *assessment, const Scenario *scenario, size_t search, Error *error)
{
    static const double factors[] = {1.1, 1.25, 1.5, 2, 2.5, 3, 4, 6, 10, 0};
    static const double periods[] = {0.025, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.6, 0.8, 1, 0};
    const Classification *now = &assessment->classification;
    SafetyMargins *margins = &assessment->margins;
    if (search == 0)
        return margins_from_theory(margins, now->study, error);
    if (search == 1)
        return first_unsafe(now, scenario, scale_gain, factors, &margins->simulated_gain,
                            &margins->last_gain, error);
    const bool ok = first_unsafe(now, scenario, add_delay, periods, &margins->simulated_delay,
                                 &margins->last_delay, error);
    margins->simulated_delay *= now->settings.fleet.period;
    margins->last_delay *= now->settings.fleet.period;
    return ok;
}
