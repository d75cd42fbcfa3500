#include "report/assessment_json.h"

#include "report/json.h"

static void add_figures(Json parent, const char *name, const RunMetrics *metrics)
{
    const Json json = json_add_object(parent, name);
    json_add_number(json, "power_mean", metrics->power_mean);
    json_add_number(json, "power_peak", metrics->power_peak);
    json_add_number(json, "power_std", metrics->power_std);
    json_add_number(json, "amplification", metrics->amplification);
    json_add_number(json, "time_over_cap", metrics->time_over_cap);
    json_add_number(json, "cap_excess", metrics->cap_excess);
    json_add_number(json, "throughput", metrics->throughput);
    json_add_number(json, "swing", metrics->measures.swing);
    json_add_number(json, "ramp", metrics->measures.ramp);
    json_add_number(json, "band_rms", metrics->measures.band_rms);
    json_add_flag(json, "limits_met", metrics->meets_limits);
    json_add_flag(json, "settled", metrics->settled);
}

static void add_margins(Json parent, const SafetyMargins *margins)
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
    add_figures(json, "random_start", &remedy->metrics);
}

bool write_assessment_json(FILE *stream, const Assessment *assessment, Error *error)
{
    const Classification *classification = &assessment->classification;
    const Json json = json_begin(stream);
    json_add_text(json, "verdict", verdict_names[classification->verdict]);
    json_add_flag(json, "limits_met", classification->limits_met);
    json_add_number(json, "harmonic",
                    classification->harmonic ? classification->harmonic : (double)NAN);
    json_add_number(json, "frequency", classification->frequency);
    json_add_number(json, "order", classification->order);
    json_add_text(json, "domain", classification->domain[0] ? classification->domain : NULL);
    json_add_number(json, "amplification_threshold", classification->threshold);
    json_add_number(json, "duration", classification->settings.run.duration);
    add_figures(json, "independent", &classification->metrics[RUN_UNTHROTTLED]);
    add_figures(json, "random_start", &classification->metrics[RUN_RANDOM]);
    add_figures(json, "aligned_start", &classification->metrics[RUN_ALIGNED]);
    json_add_limits(json, &classification->settings.limits);
    add_margins(json, &assessment->margins);
    const Json remedies = json_add_array(json, "remedies");
    for (size_t i = 0; i < REMEDIES; i++)
        if (assessment->remedies[i].found)
            add_remedy(remedies, &assessment->remedies[i]);
    json_add_warnings(json, &assessment->warnings);
    return json_finish(json, error);
}
