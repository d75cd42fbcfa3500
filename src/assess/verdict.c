#include "assess/verdict.h"

#include "assess/adjustments.h"
#include "assess/parallel.h"
#include "assess/setup.h"

void set_seed(Changes *changes, int64_t own_seed, size_t index)
{
    changes_add(changes, "run.seed", "%lld", (long long)(own_seed ^ (int64_t)(2 * index)));
}

Changes nudge(const Trial *now, const Scenario *scenario, size_t index)
{
    static const struct {
        Adjustment *adjustment;
        double amount;
    } nudges[NUDGES] = {{add_delay, 0.02},  {add_delay, -0.02}, {scale_gain, 1.05},
                        {scale_gain, 0.95}, {scale_cap, 1.01},  {scale_cap, 0.99}};
    return adjusted(nudges[index].adjustment, nudges[index].amount, now, scenario);
}

TrialOutcome outcome_of(const Trial *trial)
{
    return (TrialOutcome){.verdict = trial->verdict,
                          .limits_met = trial->limits_met,
                          .excess = trial->excess,
                          .metrics = *trial_metrics(trial),
                          .worst = trial_worst_measures(trial)};
}

bool find_outcome(TrialOutcome *outcome, const Scenario *scenario, const Changes *changes,
                  Extent extent, Error *error)
{
    Trial trial;
    const bool ok = trial_run(&trial, scenario, changes, extent, error);
    *outcome = outcome_of(&trial);
    trial_free(&trial);
    return ok;
}

/* The seeds come first in these arrays, and then the nudges. */
typedef struct {
    const Scenario *scenario;
    Trial trials[SEEDS];
    size_t worst;
    Changes changes[SEEDS + NUDGES];
    Verdict verdicts[SEEDS + NUDGES];
} Variations;

static bool try_seed(void *context, size_t index, Error *error)
{
    Variations *all = context;
    set_seed(&all->changes[index], (int64_t)ENTRY(all->scenario, run.seed)->value.number, index);
    const bool ok =
        trial_run(&all->trials[index], all->scenario, &all->changes[index], ALL_RUNS, error);
    all->verdicts[index] = all->trials[index].verdict;
    return ok;
}

static void forget_seeds(Variations *all)
{
    for (size_t i = 0; i < SEEDS; i++) {
        trial_free(&all->trials[i]);
        changes_free(&all->changes[i]);
    }
}

static bool seeds_disagree(const Variations *all)
{
    for (size_t i = 1; i < SEEDS; i++)
        if (all->verdicts[i] != all->verdicts[0])
            return true;
    return false;
}

/* Two like jobs drift apart so slowly that one seed may keep them together by chance. A longer run
   tells that from a lock. The caller frees `longer`. */
static bool try_seeds(Variations *all, Scenario **longer, int threads, Error *error)
{
    if (!run_in_parallel(try_seed, all, SEEDS, threads, error))
        return false;
    Changes changes = longer_runs(all->scenario, trial_settings(&all->trials[0]));
    bool ok = true;
    if (seeds_disagree(all) && (changes.count > 0 || changes.out_of_memory)) {
        forget_seeds(all);
        all->scenario = *longer = scenario_changed(all->scenario, &changes, error);
        ok = *longer && run_in_parallel(try_seed, all, SEEDS, threads, error);
    }
    changes_free(&changes);
    return ok;
}

static bool try_nudge(void *context, size_t index, Error *error)
{
    Variations *all = context;
    const Trial *now = &all->trials[all->worst];
    Changes *changes = &all->changes[SEEDS + index];
    *changes = nudge(now, all->scenario, index);
    all->verdicts[SEEDS + index] = now->verdict;
    if (changes->count == 0)
        return true;
    if (all->worst > 0)
        changes_append(changes, &all->changes[all->worst]);
    TrialOutcome outcome;
    if (!find_outcome(&outcome, all->scenario, changes, UNTIL_VERDICT, error))
        return error->fault == FAULT_INPUT; /* a setting that the model refuses tells nothing */
    all->verdicts[SEEDS + index] = outcome.verdict;
    return true;
}

static RunMetrics greatest_by_chance(const Trial trials[SEEDS])
{
    RunMetrics most = trials[0].metrics[RUN_UNTHROTTLED];
    for (size_t i = 1; i < SEEDS; i++) {
        const RunMetrics *own = &trials[i].metrics[RUN_UNTHROTTLED];
        most.power_std = fmax(most.power_std, own->power_std);
        most.power_peak = fmax(most.power_peak, own->power_peak);
        most.measures = greater_measures(most.measures, own->measures);
    }
    return most;
}

static void find_marginal(Classification *classification, const Variations *all)
{
    const Changes *cause = NULL;
    for (size_t i = 0; i < SEEDS + NUDGES; i++)
        if (all->verdicts[i] != all->verdicts[all->worst] &&
            (!cause || all->verdicts[i] > classification->other_verdict)) {
            cause = &all->changes[i];
            classification->other_verdict = all->verdicts[i];
        }
    classification->is_marginal = cause != NULL;
    if (cause)
        changes_append(&classification->other_changes, cause);
}

/* The seed with the worst verdict need not be the one that breaks a limit. */
static void pool_limits(Classification *classification, const Trial trials[SEEDS], Trial *worst)
{
    for (size_t i = 0; i < SEEDS; i++) {
        classification->seeds[i] = trial_settings(&trials[i])->run.seed;
        for (size_t run = 0; run < RUNS; run++)
            classification->measures[i][run] = trials[i].metrics[run].measures;
        worst->limits_met &= trials[i].limits_met;
        worst->of_other_seeds =
            greater_measures(worst->of_other_seeds, trial_worst_measures(&trials[i]));
    }
}

bool classify(Classification *classification, const Scenario *scenario, int threads, Error *error)
{
    *classification = (Classification){0};
    Variations all = {.scenario = scenario};
    Scenario *longer = NULL;
    bool ok = try_seeds(&all, &longer, threads, error);
    for (size_t i = 1; i < SEEDS; i++)
        if (trial_severity(&all.trials[i]) > trial_severity(&all.trials[all.worst]))
            all.worst = i;
    ok = ok && run_in_parallel(try_nudge, &all, NUDGES, threads, error);
    if (ok) {
        classification->by_chance = greatest_by_chance(all.trials);
        find_marginal(classification, &all);
        pool_limits(classification, all.trials, &all.trials[all.worst]);
        classification->trial = all.trials[all.worst];
        all.trials[all.worst] = (Trial){0};
    }
    forget_seeds(&all);
    for (size_t i = SEEDS; i < SEEDS + NUDGES; i++)
        changes_free(&all.changes[i]);
    scenario_free(longer);
    return ok;
}

void classification_free(Classification *classification)
{
    trial_free(&classification->trial);
    changes_free(&classification->other_changes);
}
