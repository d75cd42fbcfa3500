#include "assess/safety_margins.h"

#include "assess/adjustments.h"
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
        margins->is_rough = cautions & (ONSET_FEW_JOBS | ONSET_ALIASED);
        margins->cap_is_idle = cautions & ONSET_IDLE;
        margins->critical_frequency = variant_value(&variant, "onset_frequency");
    }
    /* Under an idle cap only the peaks couple the jobs, and the theory leaves those out. */
    if (ok && !margins->cap_is_idle) {
        margins->critical_gain = variant_value(&variant, "onset_gain_critical");
        margins->theory_gain = variant_value(&variant, "onset_gain_margin");
        margins->theory_delay = variant_value(&variant, "onset_delay_margin");
    }
    variant_free(&variant);
    changes_free(&changes);
    return ok;
}

/* Finds the first amount at which the fleet is no longer scattered. The list ends with 0. */
static bool first_unsafe(const Classification *now, const Scenario *scenario,
                         Adjustment *adjustment, const double *amounts, double *found, double *last,
                         Error *error)
{
    bool scattered = now->verdict == SCATTERED;
    *found = *last = NAN;
    for (; scattered && *amounts != 0; amounts++) {
        Changes changes = adjusted(adjustment, *amounts, now, scenario);
        if (changes.count == 0)
            return true;
        const bool ok = stays_scattered(scenario, &changes, &scattered, NULL, error);
        changes_free(&changes);
        if (!ok) /* a setting that the model refuses only ends the search */
            return error->fault == FAULT_INPUT;
        *last = *amounts;
        *found = scattered ? INFINITY : *amounts;
    }
    return true;
}

bool find_margin(SafetyMargins *margins, size_t search, const Classification *now,
                 const Scenario *scenario, Error *error)
{
    static const double factors[] = {1.1, 1.25, 1.5, 2, 2.5, 3, 4, 6, 10, 0};
    static const double periods[] = {0.025, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.6, 0.8, 1, 0};
    if (search == MARGIN_BY_THEORY)
        return margins_from_theory(margins, now->study, error);
    if (search == MARGIN_BY_GAIN)
        return first_unsafe(now, scenario, scale_gain, factors, &margins->simulated_gain,
                            &margins->last_gain, error);
    const bool ok = first_unsafe(now, scenario, add_delay, periods, &margins->simulated_delay,
                                 &margins->last_delay, error);
    margins->simulated_delay *= now->settings.fleet.period;
    margins->last_delay *= now->settings.fleet.period;
    return ok;
}
