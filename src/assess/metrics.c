#include "assess/metrics.h"

#include "dde/measure/output_variables.h"

static bool cautions(const Variant *variant, unsigned bit)
{
    return (unsigned)variant_value(variant, "dde_status") & bit;
}

static double of_controller(const Variant *variant, size_t index, const char *whole,
                            const char *by_domain)
{
    return variant->study->site.count > 0 ? variant_values(variant, by_domain)[index]
                                          : variant_value(variant, whole);
}

/* When slowing saves no power, as in the paper, a cap under the mean is the usual way to couple the
   jobs, so only one that is exceeded at every instant counts. */
Saturation saturation_of(const ControlTree *tree, const Variant *variant, size_t index)
{
    const Controller *controller = &tree->controllers[index];
    const double slowdown =
        of_controller(variant, index, "dde_throttle_mean", "dde_domain_throttle_mean");
    if (throttle_sits_at_limit(&controller->throttle, slowdown))
        return AT_LIMIT;
    if (controller->curve.exponent == 0 && controller->cap > controller->sum.power.base)
        return UNSATURATED;
    const bool is_unmet = cautions(variant, DDE_CAP_UNMET) && cap_is_beyond_reach(tree, controller);
    return is_unmet ? CAP_BEYOND_REACH : UNSATURATED;
}

static double cap_excess(const ControlTree *tree, const Variant *variant)
{
    double excess = 0;
    for (size_t i = 0; i < tree->controller_count; i++) {
        const double power = of_controller(variant, i, "dde_power_mean", "dde_domain_power_mean");
        excess = greater(excess, power / tree->controllers[i].cap - 1);
    }
    return excess;
}

static double greatest_order(const Variant *variant)
{
    double order = 0;
    for (int64_t m = 0; m < variant->study->fixed.record.harmonics; m++)
        order = greater(order, variant_values(variant, "dde_r")[m]);
    return order;
}

RunMetrics metrics_of(const ControlTree *tree, const Variant *variant)
{
    RunMetrics metrics = {
        .power_mean = variant_value(variant, "dde_power_mean"),
        .power_std = variant_value(variant, "dde_power_std"),
        .power_peak = variant_value(variant, "dde_power_peak"),
        .amplification = variant_value(variant, "dde_amplification"),
        .throughput = variant_value(variant, "dde_throughput"),
        .time_over_cap = variant_value(variant, "dde_time_over_cap"),
        .cap_excess = cap_excess(tree, variant),
        .measures.swing = variant_value(variant, "dde_swing"),
        .measures.ramp = variant_value(variant, "dde_ramp"),
        .measures.band_rms = variant_value(variant, "dde_band_rms"),
        .order = greatest_order(variant),
        .meets_limits = !variant_values(variant, "dde_limits_met") ||
                        variant_value(variant, "dde_limits_met") == 1,
        .settled = !cautions(variant, DDE_UNSETTLED),
    };
    for (size_t i = 0; i < MAX_RULES; i++)
        metrics.measures.rules[i] = variant_value(variant, dde_variables[DDE_RULE + i].name);
    return metrics;
}

double limit_ratio(LimitMeasures measures, const LimitSettings *limits)
{
    double ratio = 0;
    for (size_t i = 0; i < ALL_LIMITS; i++)
        ratio = fmax(ratio, limit_measure(&measures, i) / limit_bound(limits, i));
    return ratio;
}

LimitMeasures greater_measures(LimitMeasures a, LimitMeasures b)
{
    LimitMeasures most = {.swing = fmax(a.swing, b.swing),
                          .ramp = fmax(a.ramp, b.ramp),
                          .band_rms = fmax(a.band_rms, b.band_rms)};
    for (size_t i = 0; i < MAX_RULES; i++)
        most.rules[i] = fmax(a.rules[i], b.rules[i]);
    return most;
}
