#include "signal/rule_meters.h"

static void restart_filter(const RuleMeters *all, RuleMeter *meter)
{
    const NumberList *band = &all->limits->rules[meter->rule].band;
    meter->origin = NAN;
    meter->filter = band->count > 0
                        ? band_filter_for(band->values[0], band->values[1], all->interval)
                        : band_filter_for(0, INFINITY, all->interval);
}

bool rule_meters_init(RuleMeters *all, const LimitSettings *limits, double interval, bool is_mean)
{
    *all = (RuleMeters){.limits = limits, .interval = interval};
    for (size_t i = 0; i < MAX_RULES; i++) {
        const RuleSettings *rule = &limits->rules[i];
        if (!rule_is_set(rule))
            continue;
        RuleMeter *meter = &all->meters[all->count++];
        meter->rule = i;
        restart_filter(all, meter);
        const LimitSettings plain = plain_limits_of(rule);
        if (rule_is_spectral(rule))
            meter->lines = line_tracker_new(rule->window, rule->band.values, interval, is_mean);
        else
            meter->changes = limit_tracker_new(&plain, interval);
        if (!meter->lines && !meter->changes)
            return false;
    }
    return true;
}

void rule_meters_free(RuleMeters *all)
{
    for (size_t i = 0; i < all->count; i++) {
        limit_tracker_free(all->meters[i].changes);
        line_tracker_free(all->meters[i].lines);
    }
}

static double filtered(const RuleMeters *all, RuleMeter *meter, double sample)
{
    if (isnan(sample)) {
        restart_filter(all, meter);
        return NAN;
    }
    if (isnan(meter->origin))
        meter->origin = sample;
    return band_filter_step(&meter->filter, sample - meter->origin);
}

void rule_meters_add(RuleMeters *all, double sample, bool is_measured)
{
    for (RuleMeter *meter = all->meters; meter < all->meters + all->count; meter++) {
        const double value = meter->changes ? filtered(all, meter, sample) : sample;
        if (is_measured && meter->changes)
            limit_tracker_add(meter->changes, value);
        else if (is_measured)
            line_tracker_add(meter->lines, value);
    }
}

static double reading_of(const RuleMeter *meter, const RuleSettings *rule)
{
    if (meter->changes)
        return plain_measure_of(rule, limit_tracker_read(meter->changes));
    const LineMeasures lines = line_tracker_read(meter->lines);
    if (rule->measure == RULE_LINE)
        return lines.line;
    return rule->measure == RULE_LINE_SUM ? lines.line_sum : lines.rms;
}

void rule_meters_read(const RuleMeters *all, double unit, LimitMeasures *measures)
{
    for (const RuleMeter *meter = all->meters; meter < all->meters + all->count; meter++)
        measures->rules[meter->rule] = unit * reading_of(meter, &all->limits->rules[meter->rule]);
}
