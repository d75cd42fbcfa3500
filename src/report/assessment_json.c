#include "report/assessment_json.h"

#include "assess/groups.h"
#include "assess/oscillation.h"
#include "report/json.h"
#include "scenario/value.h"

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
    json_add_measures(json, &metrics->measures);
    json_add_flag(json, "limits_met", metrics->meets_limits);
    json_add_flag(json, "settled", metrics->settled);
}

static void add_changes(Json parent, const char *name, const Changes *changes)
{
    const Json json = json_add_object(parent, name);
    for (size_t i = 0; i < changes->count; i++)
        json_add_text(json, changes->items[i].key, changes->items[i].value);
}

static void add_job(Json jobs, const Trial *trial, size_t listed)
{
    json_add_text(jobs, NULL, job_name(&trial->study->job_table.names, listed).text);
}

static void add_members(Json parent, const Trial *trial, const LockedGroup *group)
{
    const Json jobs = json_add_array(parent, "jobs");
    for (size_t i = 0; i < group->count; i++)
        add_job(jobs, trial, group->members[i].listed);
}

static void add_group(Json parent, const Trial *trial, const LockedGroup *group)
{
    const Json json = json_add_object(parent, NULL);
    add_members(json, trial, group);
    json_add_number(json, "frequency", group->frequency);
    json_add_number(json, "order", group->order);
    json_add_number(json, "swing", group->swing);
    json_add_number(json, "independent_swing", group->own_swing);
    json_add_number(json, "power", group->power);
    json_add_number(json, "harmonic", group->harmonic);
    json_add_text(json, "domain", trial_domain_name(trial, group->domain));
    json_add_flag(json, "harmful", group->is_harmful);
    const unsigned factor = group_common_factor(group);
    const Json iterations = json_add_array(json, "iterations");
    for (size_t i = 0; i < group->count; i++)
        json_add_number(iterations, NULL, (double)group->members[i].iterations / factor);
}

static void add_swing(Json json, const Trial *trial)
{
    const LockedGroup *worst = groups_harm(&trial->groups) ? trial->groups.items : NULL;
    const double order = isnan(trial->frequency) ? NAN : trial_metrics(trial)->order;
    json_add_number(json, "harmonic", worst ? worst->harmonic : (double)NAN);
    json_add_number(json, "frequency", trial->frequency);
    json_add_number(json, "order", worst ? worst->order : order);
    json_add_text(json, "domain", trial_domain_name(trial, trial->domain));
    json_add_number(json, "amplification_threshold",
                    amplification_threshold(&trial->tree.fleet, trial->tree.whole.jobs));
    const Json groups = json_add_array(json, "groups");
    for (size_t i = 0; i < trial->groups.count; i++)
        add_group(groups, trial, &trial->groups.items[i]);
}

static void add_verdict(Json json, const Classification *classification)
{
    json_add_text(json, "verdict", verdict_names[classification->trial.verdict]);
    json_add_flag(json, "limits_met", classification->trial.limits_met);
    json_add_flag(json, "marginal", classification->is_marginal);
    if (!classification->is_marginal)
        return;
    const Json other = json_add_object(json, "other_verdict");
    json_add_text(other, "verdict", verdict_names[classification->other_verdict]);
    add_changes(other, "set", &classification->other_changes);
}

static void add_by_chance(Json parent, const RunMetrics *metrics)
{
    const Json json = json_add_object(parent, "by_chance");
    json_add_number(json, "power_peak", metrics->power_peak);
    json_add_number(json, "power_std", metrics->power_std);
    json_add_measures(json, &metrics->measures);
}

static void add_blame(Json parent, const char *name, const Trial *trial, const Blame *blame)
{
    const Json list = json_add_array(parent, name);
    for (const Contributor *contributor = blame->contributors;
         contributor < blame->contributors + blame->count; contributor++) {
        const Json json = json_add_object(list, NULL);
        if (contributor->group)
            add_members(json, trial, contributor->group);
        else
            add_job(json_add_array(json, "jobs"), trial, contributor->job);
        json_add_number(json, "swing", contributor->watts);
    }
}

static void add_interval(Json parent, const char *name, const SafeEnd *from, const SafeEnd *to)
{
    if (isnan(to->safe)) {
        json_add_text(parent, name, NULL);
        return;
    }
    const Json json = json_add_object(parent, name);
    json_add_number(json, "from", from->safe);
    json_add_number(json, "to", to->safe);
    add_changes(json, "set_from", &from->changes);
    add_changes(json, "set_to", &to->changes);
}

static void add_margins(Json parent, const SafetyMargins *margins)
{
    const Json json = json_add_object(parent, "margins");
    const SafeEnd *ends = margins->ends;
    json_add_number(json, "critical_gain", margins->critical_gain);
    json_add_number(json, "critical_frequency", margins->critical_frequency);
    json_add_number(json, "gain", margins->theory_gain);
    json_add_number(json, "delay", margins->theory_delay);
    json_add_number(json, "simulated_gain", ends[MORE_GAIN].first_unsafe);
    json_add_number(json, "simulated_delay", ends[MORE_DELAY].first_unsafe);
    json_add_number(json, "greatest_gain_tried", ends[MORE_GAIN].last_tried);
    json_add_number(json, "greatest_delay_tried", ends[MORE_DELAY].last_tried);
    add_interval(json, "safe_gain", &ends[LESS_GAIN], &ends[MORE_GAIN]);
    add_interval(json, "safe_delay", &ends[LESS_DELAY], &ends[MORE_DELAY]);
}

static Json add_remedy(Json parent, const char *name, const Remedy *remedy)
{
    const Json json = json_add_object(parent, name);
    json_add_text(json, "name", remedy->name.text);
    add_changes(json, "set", &remedy->changes);
    json_add_number(json, "cost", remedy_cost(remedy));
    json_add_number(json, "throughput_cost", remedy->throughput_cost);
    json_add_number(json, "energy_cost", remedy->energy_cost);
    json_add_number(json, "capacity_cost", remedy->capacity_cost);
    return json;
}

static void add_remedies(Json parent, const Remedies *remedies)
{
    static const char *const reasons[] = {[STILL_UNSAFE] = "unsafe",
                                          [BREAKS_A_LIMIT] = "limit",
                                          [LEAVES_THE_SWING] = "swing",
                                          [IS_MARGINAL] = "marginal",
                                          [COSTS_TOO_MUCH] = "cost"};
    const Json list = json_add_array(parent, "remedies");
    for (const Remedy *remedy = remedies->found; remedy < remedies->found + remedies->count;
         remedy++)
        add_figures(add_remedy(list, NULL, remedy), "random_start", &remedy->outcome.metrics);
    const Remedy *miss = &remedies->nearest_miss;
    if (miss->changes.count == 0) {
        json_add_text(parent, "nearest_miss", NULL);
        return;
    }
    const Json json = add_remedy(parent, "nearest_miss", miss);
    json_add_text(json, "why", reasons[miss->status]);
    json_add_text(json, "verdict", verdict_names[miss->outcome.verdict]);
    add_figures(json, "figures", &miss->outcome.metrics);
}

static void add_varied_point(Json parent, const char *name, const VariedKeys *varied, size_t point)
{
    const Json json = json_add_object(parent, name);
    const TrialOutcome *outcome = &varied->outcomes[point];
    const Json set = json_add_object(json, "set");
    for (size_t i = 0; i < varied->key_count; i++)
        json_add_text(set, varied->axes[i].key->name,
                      varied_text(varied, i, varied_place(varied, i, point)).text);
    json_add_text(json, "verdict", verdict_names[outcome->verdict]);
    json_add_flag(json, "limits_met", outcome->limits_met);
    json_add_number(json, "power_std", outcome->metrics.power_std);
    json_add_number(json, "power_peak", outcome->metrics.power_peak);
}

static void add_safe_range(Json parent, const VariedKeys *varied, const SafeRange *range)
{
    const Json json = json_add_object(parent, NULL);
    for (size_t i = 0; i < min_size(varied->key_count, MAX_VARIED_KEYS); i++) {
        const SweepAxis *axis = &varied->axes[i];
        const Json ends = json_add_object(json, axis->key->name);
        json_add_number(ends, "from", varied_value(varied, i, range->first[i]).number);
        json_add_number(ends, "to", varied_value(varied, i, range->last[i]).number);
        json_add_text(ends, "unit", unit_symbol(axis->key->units.dimension, axis->scale));
    }
}

static void add_varied(Json parent, const VariedKeys *varied)
{
    const Json json = json_add_object(parent, "vary");
    add_varied_point(json, "worst", varied, varied->worst);
    const Json safe = json_add_array(json, "safe"), points = json_add_array(json, "points");
    for (size_t i = 0; i < varied->range_count; i++)
        add_safe_range(safe, varied, &varied->ranges[i]);
    for (size_t point = 0; point < varied->points; point++)
        add_varied_point(points, NULL, varied, point);
}

static void add_storage(Json parent, const StorageSize *size)
{
    if (!size->is_found) {
        json_add_text(parent, "storage", NULL);
        return;
    }
    const Json json = json_add_object(parent, "storage");
    json_add_number(json, "power", size->power);
    json_add_number(json, "energy", size->energy);
    json_add_number(json, "response", size->response);
    json_add_number(json, "loss", size->loss);
    json_add_number(json, "cycles_a_day", size->cycles);
    add_changes(json, "set", &size->changes);
    json_add_measures(json_add_object(json, "worst"), &size->worst);
}

static void add_seeds(Json parent, const Classification *classification)
{
    static const char *const runs[RUNS] = {[RUN_UNTHROTTLED] = "independent",
                                           [RUN_RANDOM] = "random_start",
                                           [RUN_ALIGNED] = "aligned_start"};
    const Json list = json_add_array(parent, "seeds");
    for (size_t i = 0; i < SEEDS; i++) {
        const Json json = json_add_object(list, NULL);
        json_add_number(json, "seed", (double)classification->seeds[i]);
        for (size_t run = 0; run < RUNS; run++)
            json_add_measures(json_add_object(json, runs[run]), &classification->measures[i][run]);
    }
}

bool write_assessment_json(FILE *stream, const Assessment *assessment, Error *error)
{
    const Trial *trial = &assessment->classification.trial;
    const Settings *settings = trial_settings(trial);
    const Json json = json_begin(stream);
    add_verdict(json, &assessment->classification);
    add_swing(json, trial);
    json_add_number(json, "duration", settings->run.duration);
    json_add_number(json, "seed", (double)settings->run.seed);
    add_figures(json, "independent", &trial->metrics[RUN_UNTHROTTLED]);
    add_figures(json, "random_start", &trial->metrics[RUN_RANDOM]);
    add_figures(json, "aligned_start", &trial->metrics[RUN_ALIGNED]);
    add_by_chance(json, &assessment->classification.by_chance);
    json_add_limits(json, &settings->limits);
    const Json blame = json_add_object(json, "blame");
    add_blame(blame, "steps", trial, &assessment->blame[FOR_STEPS]);
    add_blame(blame, "band", trial, &assessment->blame[FOR_BAND]);
    add_margins(json, &assessment->margins);
    add_remedies(json, &assessment->remedies);
    add_storage(json, &assessment->storage);
    add_seeds(json, &assessment->classification);
    if (assessment->varied.key_count > 0)
        add_varied(json, &assessment->varied);
    json_add_warnings(json, &assessment->warnings);
    return json_finish(json, error);
}
