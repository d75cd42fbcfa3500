#include "assess/remedy.h"

/* A remedy may leave this much of the rise in the swing that would count as unsafe. */
#define TOLERABLE_EXCESS 0.6

/* A remedy may leave this share of the RMS swing that the throttle adds now, or this factor over
 * the swing by chance. */
#define TOLERABLE_HARM 0.25
#define AS_BY_CHANCE 1.05

#define MOST_THROUGHPUT_COST 0.3
#define FIRM_COHERENCE 0.85

static double energy_an_iteration(const RunMetrics *metrics, const Settings *settings)
{
    return (metrics->power_mean - settings->background.mean) / metrics->throughput;
}

static void find_costs(Remedy *remedy, const Trial *now, const Trial *then)
{
    const RunMetrics *before = &now->metrics[RUN_RANDOM], *after = &then->metrics[RUN_RANDOM];
    const double energy = energy_an_iteration(after, trial_settings(then));
    const double capacity = remedy->cap_factor * (1 + after->cap_excess);
    remedy->throughput_cost = 1 - after->throughput / before->throughput;
    remedy->energy_cost = energy / energy_an_iteration(before, trial_settings(now)) - 1;
    /* A weaker throttle gives back throughput, but only by drawing the power that it used to save.
     */
    const double needed =
        greater(capacity / (1 + before->cap_excess), after->power_mean / before->power_mean);
    remedy->capacity_cost = greater(needed - 1, 0);
}

static RemedyStatus status_of_outcome(const TrialOutcome *outcome)
{
    if (outcome->verdict != SCATTERED)
        return STILL_UNSAFE;
    if (!outcome->limits_met)
        return BREAKS_A_LIMIT;
    return outcome->excess > TOLERABLE_EXCESS ? IS_MARGINAL : CURES;
}

/* Padding can part the jobs and yet raise their own swing, which is no help to the operator. */
static bool leaves_the_swing(const TrialOutcome *outcome, const Trial *now)
{
    if (now->verdict == SCATTERED || now->verdict == SATURATES)
        return false;
    const double by_chance = now->metrics[RUN_UNTHROTTLED].power_std;
    const double harm = trial_metrics(now)->power_std - by_chance;
    return outcome->metrics.power_std >
           greater(by_chance + TOLERABLE_HARM * harm, AS_BY_CHANCE * by_chance);
}

/* Only the order of shortfalls matters. A lock is further from a cure than a throttle at its limit,
   which a higher cap always mends. */
static double shortfall_of(const Remedy *remedy, const Trial *now)
{
    const TrialOutcome *outcome = &remedy->outcome;
    double shortfall = greater(limit_ratio(outcome->worst, &trial_settings(now)->limits) - 1, 0);
    if (remedy->status == COSTS_TOO_MUCH)
        return 1 + remedy->throughput_cost;
    if (outcome->verdict == SATURATES)
        shortfall += 0.1 + outcome->metrics.cap_excess;
    else if (outcome->verdict != SCATTERED || remedy->status == LEAVES_THE_SWING)
        shortfall += outcome->metrics.power_std / trial_metrics(now)->power_std;
    return remedy->status == CURES ? 0 : shortfall + 0.01;
}

static bool confirm_by_seeds(Remedy *remedy, const Scenario *changed, Error *error)
{
    for (size_t i = 1; i < SEEDS && remedy->status == CURES; i++) {
        Changes seed = {0};
        set_seed(&seed, (int64_t)ENTRY(changed, run.seed)->value.number, i);
        TrialOutcome outcome;
        const bool ok =
            find_outcome(&outcome, changed, &seed, UNTIL_VERDICT_OR_BROKEN_LIMIT, error);
        changes_free(&seed);
        if (!ok)
            return false;
        remedy->status = status_of_outcome(&outcome);
        if (remedy->status != CURES)
            remedy->outcome = outcome;
    }
    return true;
}

static bool confirm_by_nudges(Remedy *remedy, const Trial *then, const Scenario *changed,
                              Error *error)
{
    for (size_t i = 0; i < NUDGES && remedy->status == CURES; i++) {
        Changes changes = nudge(then, changed, i);
        TrialOutcome outcome = {.verdict = SCATTERED};
        const bool ok =
            changes.count == 0 || find_outcome(&outcome, changed, &changes, UNTIL_VERDICT, error);
        changes_free(&changes);
        if (!ok && error->fault != FAULT_INPUT)
            return false;
        if (ok && outcome.verdict != SCATTERED)
            remedy->status = IS_MARGINAL;
    }
    return true;
}

/* Free the trial even on failure. */
static bool try_own_seed(Remedy *remedy, Trial *then, const Trial *now, const Scenario *scenario,
                         Extent extent, Error *error)
{
    if (!trial_run(then, scenario, &remedy->changes, extent, error))
        return false;
    remedy->outcome = outcome_of(then);
    remedy->status = status_of_outcome(&remedy->outcome);
    find_costs(remedy, now, then);
    if (remedy->throughput_cost > MOST_THROUGHPUT_COST)
        remedy->status = COSTS_TOO_MUCH;
    remedy->shortfall = shortfall_of(remedy, now);
    return true;
}

bool judge_remedy(Remedy *remedy, const Trial *now, const Scenario *scenario, Error *error)
{
    Scenario *changed = scenario_changed(scenario, &remedy->changes, error);
    if (!changed)
        return false;
    Trial then;
    bool ok = try_own_seed(remedy, &then, now, scenario, UNTIL_VERDICT_OR_BROKEN_LIMIT, error);
    if (ok) {
        if (remedy->status == CURES && leaves_the_swing(&remedy->outcome, now))
            remedy->status = LEAVES_THE_SWING;
        ok = confirm_by_seeds(remedy, changed, error) &&
             confirm_by_nudges(remedy, &then, changed, error);
        remedy->shortfall = shortfall_of(remedy, now);
    }
    trial_free(&then);
    scenario_free(changed);
    return ok;
}

/* In a brief run, jobs that slip slowly look like a loose lock. */
static bool fails_plainly(const Remedy *remedy, const Trial *brief)
{
    if (brief->verdict == LOCKS && brief->limits_met)
        return brief->groups.items[0].coherence > FIRM_COHERENCE;
    return remedy->status != CURES && remedy->status != IS_MARGINAL;
}

bool screen_remedy(Remedy *remedy, const Trial *now, const Scenario *scenario, Error *error)
{
    Trial then;
    const bool ok = try_own_seed(remedy, &then, now, scenario, ONE_BRIEF_RUN, error);
    const bool is_settled = ok && fails_plainly(remedy, &then);
    trial_free(&then);
    /* The user's own keys, such as run.transient, may leave no room for a brief run. */
    if (!ok && error->fault != FAULT_INPUT)
        return false;
    return is_settled || judge_remedy(remedy, now, scenario, error);
}
