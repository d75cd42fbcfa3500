#include "assess/verdict.h"

#include "assess/oscillation.h"
#include "assess/setup.h"
#include "dde/measure/output_variables.h"

const char *const verdict_names[] = {"scattered", "locks", "bistable", "oscillates", "saturates"};

typedef struct {
    Scenario *scenario;
    int threads;
    Variant variants[RUNS];
    ControlTree tree;
    Error *error;
} RunSet;

static bool solve_from(const RunSet *runs, Variant *variant, const char *start, bool throttled)
{
    const Scenario *scenario = runs->scenario;
    Changes changes = {0};
    changes_add(&changes, "start.phases", "%s", start);
    for (size_t i = 0; !throttled && i < scenario_key_count(scenario); i++) {
        const Key *key = scenario_key(scenario, i);
        if (key->offset == offsetof(Settings, throttle.max_slowdown) ||
            key->offset == offsetof(Settings, dimmer.fallback))
            changes_add(&changes, key->name, "0");
    }
    const bool ok = variant_solve(variant, scenario, &changes, runs->threads, runs->error);
    changes_free(&changes);
    return ok;
}

static bool solve_run(RunSet *runs, int which)
{
    Variant *variant = &runs->variants[which];
    if (variant->study)
        return true;
    const char *start = which == RUN_ALIGNED ? "aligned" : "random";
    if (!solve_from(runs, variant, start, which != RUN_UNTHROTTLED))
        return false;
    return runs->tree.groups ||
           control_tree_build(&runs->tree, &variant->study->first, runs->error);
}

static void run_set_free(RunSet *runs)
{
    control_tree_free(&runs->tree);
    for (size_t i = 0; i < RUNS; i++)
        variant_free(&runs->variants[i]);
    scenario_free(runs->scenario);
}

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
static bool is_saturated(const RunSet *runs, int which, size_t index)
{
    const Variant *variant = &runs->variants[which];
    const Controller *controller = &runs->tree.controllers[index];
    const double slowdown =
        of_controller(variant, index, "dde_throttle_mean", "dde_domain_throttle_mean");
    if (throttle_sits_at_limit(&controller->throttle, slowdown))
        return true;
    if (controller->curve.exponent == 0 && controller->cap > controller->sum.power.base)
        return false;
    return cautions(variant, DDE_CAP_UNMET) && cap_is_beyond_reach(&runs->tree, controller);
}

static bool saturates(const RunSet *runs, int which)
{
    for (size_t i = 0; i < runs->tree.controller_count; i++)
        if (is_saturated(runs, which, i))
            return true;
    return false;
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

static RunMetrics metrics_of(const ControlTree *tree, const Variant *variant)
{
    return (RunMetrics){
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
        .meets_limits = !variant_values(variant, "dde_limits_met") ||
                        variant_value(variant, "dde_limits_met") == 1,
        .settled = !cautions(variant, DDE_UNSETTLED),
    };
}

static void store_metrics(const RunSet *runs, Classification *classification)
{
    classification->settings = runs->variants[RUN_RANDOM].study->first.settings;
    for (int i = 0; i < RUNS; i++)
        if (runs->variants[i].study)
            classification->metrics[i] = metrics_of(&runs->tree, &runs->variants[i]);
    classification->threshold = amplification_threshold(&runs->tree.fleet, runs->tree.whole.jobs);
    classification->limits_met = classification->metrics[RUN_RANDOM].meets_limits &&
                                 classification->metrics[RUN_ALIGNED].meets_limits;
}

static Oscillation oscillation_in(const RunSet *runs, int which)
{
    const Variant *baseline = &runs->variants[RUN_UNTHROTTLED];
    return find_oscillation(&runs->tree, &runs->variants[which], baseline->study ? baseline : NULL,
                            which == RUN_RANDOM);
}

static bool choose_verdict(RunSet *runs, Classification *classification)
{
    Oscillation oscillation = oscillation_in(runs, RUN_RANDOM);
    if (saturates(runs, RUN_RANDOM)) {
        classification->verdict = SATURATES;
    } else if (oscillation.is_present) {
        classification->verdict = oscillation.harmonic ? LOCKS : OSCILLATES;
    } else {
        oscillation = oscillation_in(runs, RUN_ALIGNED);
        const Verdict otherwise = saturates(runs, RUN_ALIGNED) ? SATURATES : SCATTERED;
        classification->verdict = oscillation.is_present ? BISTABLE : otherwise;
    }

    classification->harmonic = oscillation.harmonic;
    classification->frequency = oscillation.frequency;
    classification->order = oscillation.order;
    const Site *site = &runs->variants[RUN_RANDOM].study->site;
    for (size_t i = 0; classification->verdict == SATURATES && i < runs->tree.controller_count;
         i++) {
        classification->is_saturated[i] =
            is_saturated(runs, RUN_RANDOM, i) || is_saturated(runs, RUN_ALIGNED, i);
        if (classification->is_saturated[i] && site->count > 0)
            oscillation.domain = site->names[i];
    }
    snprintf(classification->domain, sizeof classification->domain, "%s",
             oscillation.domain ? oscillation.domain : "");
    if (classification->verdict != BISTABLE)
        return true;
    Variant free_running;
    const bool ok = solve_from(runs, &free_running, "aligned", false);
    classification->in_step_unthrottled =
        ok && find_oscillation(&runs->tree, &free_running, NULL, false).is_present;
    variant_free(&free_running);
    return ok;
}

bool classify(Classification *classification, const Scenario *scenario, int threads, Error *error)
{
    *classification = (Classification){0};
    RunSet runs = {
        .scenario = assessed_scenario(scenario, error), .threads = threads, .error = error};
    if (!runs.scenario)
        return false;
    const bool ok = solve_run(&runs, RUN_RANDOM) && solve_run(&runs, RUN_ALIGNED) &&
                    solve_run(&runs, RUN_UNTHROTTLED) && choose_verdict(&runs, classification);
    if (ok) {
        store_metrics(&runs, classification);
        classification->study = runs.variants[RUN_RANDOM].study;
        runs.variants[RUN_RANDOM].study = NULL;
    }
    run_set_free(&runs);
    return ok;
}

static bool is_scattered(const RunSet *runs, int which)
{
    return !oscillation_in(runs, which).is_present && !saturates(runs, which);
}

/* Solves no more of the runs than it takes to tell. */
static bool solve_until_known(RunSet *runs, bool *scattered)
{
    if (!solve_run(runs, RUN_ALIGNED))
        return false;
    if (!is_scattered(runs, RUN_ALIGNED))
        return true;
    if (!solve_run(runs, RUN_RANDOM))
        return false;
    /* Only the unthrottled run can tell an oscillation from a chance alignment of like jobs. */
    if (!is_scattered(runs, RUN_RANDOM) && !solve_run(runs, RUN_UNTHROTTLED))
        return false;
    *scattered = is_scattered(runs, RUN_RANDOM);
    return true;
}

bool stays_scattered(const Scenario *scenario, const Changes *changes, bool *scattered,
                     Classification *classification, Error *error)
{
    *scattered = false;
    Scenario *changed = scenario_changed(scenario, changes, error);
    if (!changed)
        return false;
    RunSet runs = {.scenario = assessed_scenario(changed, error), .threads = 1, .error = error};
    scenario_free(changed);
    const bool ok = runs.scenario && solve_until_known(&runs, scattered);
    if (*scattered && classification)
        store_metrics(&runs, classification);
    run_set_free(&runs);
    return ok;
}
