#include "report/assessment_json.h"

#include "report/json.h"

static void add_figures(Json parent, const char *name, const Figures *figures)
{
    const Json json = json_add_object(parent, name);
    json_add_number(json, "power_mean", figures->power_mean);
    json_add_number(json, "power_peak", figures->power_peak);
    json_add_number(json, "power_std", figures->power_std);
    json_add_number(json, "amplification", figures->amplification);
    json_add_number(json, "time_over_cap", figures->time_over_cap);
    json_add_number(json, "cap_excess", figures->cap_excess);
    json_add_number(json, "throughput", figures->throughput);
    json_add_number(json, "swing", figures->measures.swing);
    json_add_number(json, "ramp", figures->measures.ramp);
    json_add_number(json, "band_rms", figures->measures.band_rms);
    json_add_flag(json, "limits_met", figures->meets_limits);
    json_add_flag(json, "settled", figures->settled);
}

static void add_margins(Json parent, const Leeway *margins)
{
    const Json json = json_add_object(parent, "margins");
    json_add_number(json, "critical_gain", margins->critical_gain);
    json_add_number(json, "critical_frequency", margins->critical_frequency);
    json_add_number(json, "gain", margins->theory_gain);
    json_add_number(json, "delay", margins->theory_delay);
    json_add_number(json, "simulated_gain", margins->simulated_gain);
    json_add_number(json, "simulated_delay", margins->simulated_delay);
    json_add_number(json, "greatest_gain_tried", margins->last_gain);
    json_add_number(json, "greatest_delay_tried", margins->last_delay);
}

static void add_remedy(Json parent, const Remedy *remedy)
{
    const Json json = json_add_object(parent, NULL);
    json_add_text(json, "name", remedy->name);
    const Json set = json_add_object(json, "set");
    for (size_t i = 0; i < remedy->changes.count; i++)
        json_add_text(set, remedy->changes.items[i].key, remedy->changes.items[i].value);
    json_add_number(json, "throughput_cost", remedy->throughput_cost);
    json_add_number(json, "energy_cost", remedy->energy_cost);
    add_figures(json, "random_start", &remedy->figures);
}

bool write_assessment_json(FILE *stream, const Assessment *assessment, Error *error)
{
    const Judgement *judgement = &assessment->judgement;
    const Json json = json_begin(stream);
    json_add_text(json, "verdict", verdict_names[judgement->verdict]);
    json_add_flag(json, "limits_met", judgement->limits_met);
    json_add_number(json, "harmonic", judgement->harmonic ? judgement->harmonic : (double)NAN);
    json_add_number(json, "frequency", judgement->frequency);
    json_add_number(json, "order", judgement->order);
    json_add_text(json, "domain", judgement->domain[0] ? judgement->domain : NULL);
    json_add_number(json, "amplification_threshold", judgement->threshold);
    json_add_number(json, "duration", judgement->settings.run.duration);
    add_figures(json, "independent", &judgement->figures[RUN_UNTHROTTLED]);
    add_figures(json, "random_start", &judgement->figures[RUN_RANDOM]);
    add_figures(json, "aligned_start", &judgement->figures[RUN_ALIGNED]);
    json_add_limits(json, &judgement->settings.limits);
    add_margins(json, &assessment->margins);
    const Json remedies = json_add_array(json, "remedies");
    for (size_t i = 0; i < REMEDIES; i++)
        if (assessment->remedies[i].found)
            add_remedy(remedies, &assessment->remedies[i]);
    json_add_warnings(json, &assessment->warnings);
    return json_finish(json, error);
}
