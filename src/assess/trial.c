#include "assess/trial.h"

#include "assess/group_search.h"
#include "assess/groups.h"
#include "assess/oscillation.h"
#include "assess/setup.h"
#include "fleet/schedule_check.h"

const char *const verdict_names[] = {[SCATTERED] = "scattered",
                                     [BISTABLE] = "bistable",
                                     [OSCILLATES] = "oscillates",
                                     [LOCKS] = "locks",
                                     [SATURATES] = "saturates"};

typedef struct {
    Trial *trial;
    Scenario *scenario;
    Extent extent;
    Variant unthrottled; /* solved when it is first needed */
    Error *error;
} TrialRunner;

/* What one throttled run shows. */
typedef struct {
    Verdict verdict;
    GroupList groups;
    Oscillation oscillation;
    size_t domain;
    double frequency;
} Finding;

static bool solve_from(const TrialRunner *runner, Variant *variant, bool aligned, bool throttled)
{
    const Scenario *scenario = runner->scenario;
    Changes changes = {0};
    changes_add(&changes, "start.phases", "%s", aligned ? "aligned" : "random");
    for (size_t i = 0; !throttled && i < scenario_key_count(scenario); i++) {
        const Key *key = scenario_key(scenario, i);
        if (key->offset == offsetof(Settings, throttle.max_slowdown) ||
            key->offset == offsetof(Settings, dimmer.fallback))
            changes_add(&changes, key->name, "0");
    }
    const bool ok = variant_solve(variant, scenario, &changes, runner->error);
    changes_free(&changes);
    return ok;
}

static bool solve_control(TrialRunner *runner)
{
    if (runner->unthrottled.study)
        return true;
    if (!solve_from(runner, &runner->unthrottled, false, false))
        return false;
    runner->trial->metrics[RUN_UNTHROTTLED] =
        metrics_of(&runner->trial->tree, &runner->unthrottled);
    return true;
}

/* A cap that cannot be met leaves the throttle moving, so it yields to a lock that this causes. */
static void find_saturation(Trial *trial, const Variant *variant, Finding *finding)
{
    for (size_t i = 0; i < trial->tree.controller_count; i++) {
        const Saturation saturation = saturation_of(&trial->tree, variant, i);
        trial->is_saturated[i] |= saturation != UNSATURATED;
        if (saturation == AT_LIMIT || (saturation != UNSATURATED && finding->verdict != LOCKS)) {
            finding->verdict = SATURATES;
            finding->domain = variant->study->site.count > 0 ? i : NO_DOMAIN;
            finding->frequency = NAN;
        }
    }
}

static bool find_swing(TrialRunner *runner, const Variant *variant, bool aligned, Finding *finding)
{
    const ControlTree *tree = &runner->trial->tree;
    const Variant *unthrottled = &runner->unthrottled;
    GroupList *groups = &finding->groups;
    if (!search_for_groups(groups, tree, &variant->jobs))
        return OUT_OF_MEMORY(runner->error);
    finding->oscillation = find_oscillation(tree, variant, NULL, aligned);
    if (runner->extent != ALL_RUNS && finding->oscillation.excess <= 1 &&
        !groups_may_harm(groups, &tree->fleet)) {
        group_list_free(groups);
        return true;
    }

    if (!solve_control(runner))
        return false;
    if (!judge_groups(groups, &tree->fleet, &unthrottled->jobs, aligned))
        return OUT_OF_MEMORY(runner->error);
    finding->oscillation = find_oscillation(tree, variant, unthrottled, aligned);
    const bool swings = finding->oscillation.excess > 1;
    if (swings && groups_are_driven(groups, strongest_frequency(variant, unthrottled)))
        group_list_free(groups);
    if (groups_harm(groups)) {
        finding->verdict = LOCKS;
        finding->domain = groups->items[0].domain;
        finding->frequency = groups->items[0].harmonic * groups->items[0].frequency;
    } else if (swings) {
        finding->verdict = OSCILLATES;
        finding->domain = finding->oscillation.domain;
        finding->frequency = strongest_frequency(variant, unthrottled);
    }
    return true;
}

/* The aligned start has its say only if the random one found nothing. */
static void adopt(Trial *trial, Finding *finding, bool aligned)
{
    trial->excess = greater(trial->excess, finding->oscillation.excess);
    if (aligned && (trial->verdict != SCATTERED || finding->verdict == SCATTERED))
        return;
    trial->verdict = aligned && finding->verdict != SATURATES ? BISTABLE : finding->verdict;
    trial->domain = finding->domain;
    trial->frequency = finding->frequency;
    const GroupList earlier = trial->groups;
    trial->groups = finding->groups;
    finding->groups = earlier;
}

static bool try_start(TrialRunner *runner, int which)
{
    Trial *trial = runner->trial;
    const bool aligned = which == RUN_ALIGNED;
    Finding finding = {.domain = NO_DOMAIN, .frequency = NAN};
    Variant variant;
    bool ok = solve_from(runner, &variant, aligned, true);
    if (ok && !aligned)
        ok = control_tree_build(&trial->tree, &variant.study->first, runner->error);
    if (ok) {
        trial->metrics[which] = metrics_of(&trial->tree, &variant);
        trial->limits_met &= trial->metrics[which].meets_limits;
    }
    if (ok && trial->verdict == SCATTERED)
        ok = find_swing(runner, &variant, aligned, &finding);
    if (ok) {
        find_saturation(trial, &variant, &finding);
        adopt(trial, &finding, aligned);
    }
    if (!aligned) {
        trial->study = variant.study;
        variant.study = NULL;
    }
    group_list_free(&finding.groups);
    variant_free(&variant);
    return ok;
}

static bool check_aligned_control(TrialRunner *runner)
{
    Trial *trial = runner->trial;
    Variant unthrottled;
    const bool ok = solve_from(runner, &unthrottled, true, false);
    if (ok && groups_harm(&trial->groups)) {
        const LockedGroup *worst = &trial->groups.items[0];
        trial->in_step_unthrottled =
            group_order(worst, &trial->tree.fleet, &unthrottled.jobs) > 0.9 * worst->order;
    } else if (ok) {
        trial->in_step_unthrottled =
            find_oscillation(&trial->tree, &unthrottled, NULL, true).excess > 1;
    }
    variant_free(&unthrottled);
    return ok;
}

static bool make_runs(TrialRunner *runner)
{
    const Trial *trial = runner->trial;
    if (!try_start(runner, RUN_RANDOM))
        return false;
    if (runner->extent == ONE_BRIEF_RUN)
        return true;
    if (runner->extent != ALL_RUNS && trial->verdict != SCATTERED)
        return true;
    if (runner->extent == UNTIL_VERDICT_OR_BROKEN_LIMIT && !trial->limits_met)
        return true;
    if (!try_start(runner, RUN_ALIGNED))
        return false;
    if (runner->extent != ALL_RUNS)
        return true;
    return solve_control(runner) && (trial->verdict != BISTABLE || check_aligned_control(runner));
}

static bool pauses_may_hide_a_lock(const TrialRunner *runner)
{
    const Trial *trial = runner->trial;
    const Verdict worst = runner->extent == ALL_RUNS ? BISTABLE : SCATTERED;
    return runner->extent != ONE_BRIEF_RUN && trial->verdict <= worst &&
           has_pauses(trial_settings(trial), trial->study->first.job_table);
}

/* A pause takes a job out of its group for a while, and adds to the swing of independent jobs. Both
   can hide jobs that lock between their pauses, so the same jobs must be safe without them too. */
static bool try_without_pauses(const TrialRunner *paused)
{
    Trial *trial = paused->trial, unpaused = {.limits_met = true};
    Changes changes = {0};
    changes_add(&changes, "pause.enabled", "false");
    TrialRunner runner = {.trial = &unpaused,
                          .scenario = scenario_changed(paused->scenario, &changes, paused->error),
                          .extent = paused->extent == ALL_RUNS ? ALL_RUNS : UNTIL_VERDICT,
                          .error = paused->error};
    const bool ok = runner.scenario && make_runs(&runner);
    /* Pauses lower the mean power, so they may well keep a throttle off its limit. */
    if (ok && unpaused.verdict > trial->verdict && unpaused.verdict != SATURATES) {
        const GroupList earlier = trial->groups;
        trial->verdict = unpaused.verdict;
        trial->groups = unpaused.groups;
        trial->domain = unpaused.domain;
        trial->frequency = unpaused.frequency;
        trial->in_step_unthrottled = unpaused.in_step_unthrottled;
        trial->is_of_unpaused_jobs = true;
        unpaused.groups = earlier;
    }
    variant_free(&runner.unthrottled);
    scenario_free(runner.scenario);
    changes_free(&changes);
    trial_free(&unpaused);
    return ok;
}

bool trial_run(Trial *trial, const Scenario *scenario, const Changes *changes, Extent extent,
               Error *error)
{
    *trial = (Trial){.limits_met = true, .of_other_seeds = no_measures()};
    Scenario *changed = scenario_changed(scenario, changes, error);
    const RunLength length = extent == ONE_BRIEF_RUN ? BRIEF_RUN : FULL_RUN;
    TrialRunner runner = {.trial = trial,
                          .scenario = changed ? assessed_scenario(changed, length, error) : NULL,
                          .extent = extent,
                          .error = error};
    scenario_free(changed);
    bool ok = runner.scenario && make_runs(&runner);
    if (ok && pauses_may_hide_a_lock(&runner))
        ok = try_without_pauses(&runner);
    variant_free(&runner.unthrottled);
    scenario_free(runner.scenario);
    return ok;
}

void trial_free(Trial *trial)
{
    group_list_free(&trial->groups);
    control_tree_free(&trial->tree);
    study_free(trial->study);
    *trial = (Trial){0};
}
