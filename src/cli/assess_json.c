#include "cli/assess_report.h"
#include "cli/json.h"

static void put_figures(Json *json, const char *name, const Figures *figures)
{
    json_open(json, name, '{');
    json_number(json, "power_mean", figures->power_mean);
    json_number(json, "power_peak", figures->power_peak);
    json_number(json, "power_std", figures->power_std);
    json_number(json, "amplification", figures->amplification);
    json_number(json, "time_over_cap", figures->time_over_cap);
    json_number(json, "cap_excess", figures->cap_excess);
    json_number(json, "throughput", figures->throughput);
    json_number(json, "swing", figures->measures.swing);
    json_number(json, "ramp", figures->measures.ramp);
    json_number(json, "band_rms", figures->measures.band_rms);
    json_flag(json, "limits_met", figures->meets_limits);
    json_flag(json, "settled", figures->settled);
    json_close(json, '}');
}

static void put_margins(Json *json, const Leeway *margins)
{
    json_open(json, "margins", '{');
    json_number(json, "critical_gain", margins->critical_gain);
    json_number(json, "critical_frequency", margins->critical_frequency);
    json_number(json, "gain", margins->theory_gain);
    json_number(json, "delay", margins->theory_delay);
    json_number(json, "simulated_gain", margins->simulated_gain);
    json_number(json, "simulated_delay", margins->simulated_delay);
    json_number(json, "greatest_gain_tried", margins->last_gain);
    json_number(json, "greatest_delay_tried", margins->last_delay);
    json_close(json, '}');
}

static void put_remedy(Json *json, const Remedy *remedy)
{
    json_open(json, NULL, '{');
    json_text(json, "name", remedy->name);
    json_open(json, "set", '{');
    for (size_t i = 0; i < remedy->changes.count; i++)
        json_text(json, remedy->changes.items[i].key, remedy->changes.items[i].value);
    json_close(json, '}');
    json_number(json, "throughput_cost", remedy->throughput_cost);
    json_number(json, "energy_cost", remedy->energy_cost);
    put_figures(json, "random_start", &remedy->figures);
    json_close(json, '}');
}

void print_assessment_json(const Assessment *assessment)
{
    const Judgement *judgement = &assessment->judgement;
    Json json = {0};
    json_open(&json, NULL, '{');
    json_text(&json, "verdict", verdict_names[judgement->verdict]);
    json_flag(&json, "limits_met", judgement->limits_met);
    json_number(&json, "harmonic", judgement->harmonic ? judgement->harmonic : (double)NAN);
    json_number(&json, "frequency", judgement->frequency);
    json_number(&json, "order", judgement->order);
    json_text(&json, "domain", judgement->domain[0] ? judgement->domain : NULL);
    json_number(&json, "amplification_threshold", judgement->threshold);
    json_number(&json, "duration", judgement->settings.run.duration);
    put_figures(&json, "independent", &judgement->figures[RUN_UNTHROTTLED]);
    put_figures(&json, "random_start", &judgement->figures[RUN_RANDOM]);
    put_figures(&json, "aligned_start", &judgement->figures[RUN_ALIGNED]);
    json_limits(&json, &judgement->settings.limits);
    put_margins(&json, &assessment->margins);
    json_open(&json, "remedies", '[');
    for (size_t i = 0; i < REMEDIES; i++)
        if (assessment->remedies[i].found)
            put_remedy(&json, &assessment->remedies[i]);
    json_close(&json, ']');
    json_warnings(&json, &assessment->warnings);
    json_close(&json, '}');
}
