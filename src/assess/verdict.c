#include "assess/verdict.h"

#include "assess/setup.h"
#include "assess/swing.h"
#include "dde/measure/variables.h"

const char *const verdict_names[] = {"scattered", "locks", "bistable", "oscillates", "saturates"};

typedef struct {
    Scenario *scenario;
    int threads;
    Trial trials[RUNS];
    ControlTree tree;
    Error *error;
} Hearing;

static bool run_from(const Hearing *hearing, Trial *trial, const char *start, bool throttled)
{
    const Scenario *scenario = hearing->scenario;
    Changes changes = {0};
    changes_add(&changes, "start.phases", "%s", start);
    for (size_t i = 0; !throttled && i < scenario_key_count(scenario); i++) {
        const Key *key = scenario_key(scenario, i);
        if (key->offset == offsetof(Settings, throttle.max_slowdown) ||
            key->offset == offsetof(Settings, dimmer.fallback))
            changes_add(&changes, key->name, "0");
    }
    const bool ok = trial_run(trial, scenario, &changes, hearing->threads, hearing->error);
    changes_free(&changes);
    return ok;
}

static bool run(Hearing *hearing, int which)
{
    Trial *trial = &hearing->trials[which];
    if (trial->study)
        return true;
    return run_from(hearing, trial, which == RUN_ALIGNED ? "aligned" : "random",
                    which != RUN_UNTHROTTLED) &&
           (hearing->tree.groups ||
            control_tree_build(&hearing->tree, &trial->study->first, hearing->error));
}

static void hearing_free(Hearing *hearing)
{
    control_tree_free(&hearing->tree);
    for (size_t i = 0; i < RUNS; i++)
        trial_free(&hearing->trials[i]);
    scenario_free(hearing->scenario);
}

static bool cautions(const Trial *trial, unsigned bit)
{
    return (unsigned)trial_value(trial, "dde_status") & bit;
}

static double of_controller(const Trial *trial, size_t index, const char *whole,
                            const char *by_domain)
{
    return trial->study->site.count > 0 ? trial_values(trial, by_domain)[index]
                                        : trial_value(trial, whole);
}

/* When slowing saves no power, as in the paper, a cap under the mean is the usual way to couple the
   jobs, so only one that is exceeded at every instant counts. */
static bool is_saturated(const Hearing *hearing, int which, size_t index)
{
    const Trial *trial = &hearing->trials[which];
    const Controller *controller = &hearing->tree.controllers[index];
    return throttle_sits_at_limit(
               &controller->throttle,
               of_controller(trial, index, "dde_throttle_mean", "dde_domain_throttle_mean")) ||
           (cautions(trial, DDE_CAP_UNMET) &&
            (controller->curve.exponent > 0 || controller->cap <= controller->sum.power.base) &&
            cap_is_beyond_reach(&hearing->tree, controller));
}

static bool saturates(const Hearing *hearing, int which)
{
    for (size_t i = 0; i < hearing->tree.controller_count; i++)
        if (is_saturated(hearing, which, i))
            return true;
    return false;
}

static double cap_excess(const ControlTree *tree, const Trial *trial)
{
    double excess = 0;
    for (size_t i = 0; i < tree->controller_count; i++)
        excess =
            greater(excess, of_controller(trial, i, "dde_power_mean", "dde_domain_power_mean") /
                                    tree->controllers[i].cap -
                                1);
    return excess;
}

static Figures figures_of(const ControlTree *tree, const Trial *trial)
{
    return (Figures){
        trial_value(trial, "dde_power_mean"),
        trial_value(trial, "dde_power_std"),
        trial_value(trial, "dde_power_peak"),
        trial_value(trial, "dde_amplification"),
        trial_value(trial, "dde_throughput"),
        trial_value(trial, "dde_time_over_cap"),
        cap_excess(tree, trial),
        {trial_value(trial, "dde_swing"), trial_value(trial, "dde_ramp"),
         trial_value(trial, "dde_band_rms")},
        .meets_limits =
            !trial_values(trial, "dde_limits_met") || trial_value(trial, "dde_limits_met") == 1,
        .settled = !cautions(trial, DDE_UNSETTLED),
    };
}

static void take_figures(const Hearing *hearing, Judgement *judgement)
{
    judgement->settings = hearing->trials[RUN_RANDOM].study->first.settings;
    for (int i = 0; i < RUNS; i++)
        if (hearing->trials[i].study)
            judgement->figures[i] = figures_of(&hearing->tree, &hearing->trials[i]);
    judgement->threshold = swing_threshold(&hearing->tree.fleet, hearing->tree.whole.jobs);
    judgement->limits_met =
        judgement->figures[RUN_RANDOM].meets_limits && judgement->figures[RUN_ALIGNED].meets_limits;
}

static Swing swing_in(const Hearing *hearing, int which)
{
    const Trial *control = &hearing->trials[RUN_UNTHROTTLED];
    return find_swing(&hearing->tree, &hearing->trials[which], control->study ? control : NULL,
                      which == RUN_RANDOM);
}

static bool reach_verdict(Hearing *hearing, Judgement *judgement)
{
    Swing swing = swing_in(hearing, RUN_RANDOM);
    if (saturates(hearing, RUN_RANDOM))
        judgement->verdict = SATURATES;
    else if (swing.swings)
        judgement->verdict = swing.harmonic ? LOCKS : OSCILLATES;
    else if ((swing = swing_in(hearing, RUN_ALIGNED)).swings)
        judgement->verdict = BISTABLE;
    else
        judgement->verdict = saturates(hearing, RUN_ALIGNED) ? SATURATES : SCATTERED;

    judgement->harmonic = swing.harmonic;
    judgement->frequency = swing.frequency;
    judgement->order = swing.order;
    const Site *site = &hearing->trials[RUN_RANDOM].study->site;
    for (size_t i = 0; judgement->verdict == SATURATES && i < hearing->tree.controller_count; i++) {
        judgement->is_saturated[i] =
            is_saturated(hearing, RUN_RANDOM, i) || is_saturated(hearing, RUN_ALIGNED, i);
        swing.domain =
            judgement->is_saturated[i] && site->count > 0 ? site->names[i] : swing.domain;
    }
    snprintf(judgement->domain, sizeof judgement->domain, "%s", swing.domain ? swing.domain : "");
    if (judgement->verdict != BISTABLE)
        return true;
    Trial free_running;
    const bool ok = run_from(hearing, &free_running, "aligned", false);
    judgement->in_step_unthrottled =
        ok && find_swing(&hearing->tree, &free_running, NULL, false).swings;
    trial_free(&free_running);
    return ok;
}

bool judge(Judgement *judgement, const Scenario *scenario, int threads, Error *error)
{
    *judgement = (Judgement){0};
    Hearing hearing = {assessed_scenario(scenario, error), threads, .error = error};
    const bool ok = hearing.scenario && run(&hearing, RUN_RANDOM) && run(&hearing, RUN_ALIGNED) &&
                    run(&hearing, RUN_UNTHROTTLED) && reach_verdict(&hearing, judgement);
    if (ok) {
        take_figures(&hearing, judgement);
        judgement->study = hearing.trials[RUN_RANDOM].study;
        hearing.trials[RUN_RANDOM].study = NULL;
    }
    hearing_free(&hearing);
    return ok;
}

void judgement_free(Judgement *judgement)
{
    study_free(judgement->study);
    judgement->study = NULL;
}

static bool is_calm(const Hearing *hearing, int which)
{
    return !swing_in(hearing, which).swings && !saturates(hearing, which);
}

bool stays_scattered(const Scenario *scenario, const Changes *changes, bool *scattered,
                     Judgement *judgement, Error *error)
{
    Scenario *changed = scenario_changed(scenario, changes, error);
    Hearing hearing = {changed ? assessed_scenario(changed, error) : NULL, 1, .error = error};
    scenario_free(changed);
    bool ok = hearing.scenario && run(&hearing, RUN_ALIGNED);
    *scattered = ok && is_calm(&hearing, RUN_ALIGNED) && (ok = run(&hearing, RUN_RANDOM));
    /* Only the control can tell a swing from a chance alignment of like jobs. */
    *scattered =
        *scattered && (is_calm(&hearing, RUN_RANDOM) ||
                       ((ok = run(&hearing, RUN_UNTHROTTLED)) && is_calm(&hearing, RUN_RANDOM)));
    if (*scattered && judgement)
        take_figures(&hearing, judgement);
    hearing_free(&hearing);
    return ok;
}
