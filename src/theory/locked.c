/* The locked states of the full model for many jobs, stable or not, with no averaging. See
   periodic_state.h for their equations, and branch.h for how they are followed. */
#include "fleet/build.h"
#include "fleet/rates.h"
#include "model/axes.h"
#include "model/unknown_keys.h"
#include "theory/branch_cache.h"
#include "theory/onset.h"

#include <pthread.h>

enum {
    GAIN_FOLD,
    GAIN_ONSET,
    R,
    FREQUENCY,
    SHARE,
    BRANCH_GAIN,
    BRANCH_AMPLITUDE,
    BRANCH_FREQUENCY,
    BRANCH_SHARE,
    BRANCH_RISES,
    BRANCH_R,
    VARIABLES
};

static double branch_length(const Settings *settings)
{
    (void)settings;
    return MAX_BRANCH_POINTS;
}

static const Axis branch_axis = {
    "branch",
    "1",
    "place on the branch",
    .whole_numbers = true,
    .set_by = (const char *const[]){NULL},
    .length = branch_length,
    .value = count_from_one,
};

enum {
    UNFINISHED = 1 << 1,
    BEYOND_BRANCH = 1 << 2,
    NEVER_LOCKED = 1 << 3,
    NOT_PERIODIC = 1 << 4,
    FEW_JOBS = 1 << 5,
    ALIASED = 1 << 6,
    ORDERED_BELOW = 1 << 7,
    UNCONFIRMED = 1 << 8,
};

// clang-format off
static const Variable variables[VARIABLES] = {
    [GAIN_FOLD] = {"locked_gain_fold", "1", "least gain with a locked state", .headline = true},
    [GAIN_ONSET] = {"locked_gain_onset", "1", "critical gain", .headline = true},
    [R] = {"locked_r", "1", "order parameter", {&harmonic_axis}, .headline = true},
    [FREQUENCY] = {"locked_frequency", "Hz", "rate of the locked jobs", .headline = true},
    [SHARE] = {"locked_share", "1", "share of the jobs that are locked", .headline = true},
    [BRANCH_GAIN] = {"locked_branch_gain", "1", "gain", {&branch_axis}},
    [BRANCH_AMPLITUDE] = {"locked_branch_amplitude", "1", "swing over that of an aligned fleet",
                          {&branch_axis}},
    [BRANCH_FREQUENCY] = {"locked_branch_frequency", "Hz", "rate of the locked jobs", {&branch_axis}},
    [BRANCH_SHARE] = {"locked_branch_share", "1", "share of the jobs that are locked", {&branch_axis}},
    [BRANCH_RISES] = {"locked_branch_rises", "1", "1 if it may be stable, 0 if it is not",
                      {&branch_axis}},
    [BRANCH_R] = {"locked_branch_r", "1", "order parameter", {&branch_axis, &harmonic_axis}},
};
// clang-format on

static const char *const cautions[] = {
    ("does not apply: it needs a distribution of rates, the linear or the cap law, and no jitter "
     "or scattering, besides all that onset needs"),
    "did not converge: a branch was lost near the least gain, so the fold may be lower",
    "no state at this gain: it is above the fold, but no branch was followed so far; use dde",
    "no locked state found: the search ends at a gain of 50, and finds only periodic states",
    "onset is not the jobs': the throttle runs away or rings first, so no branch starts there",
    "few jobs: the theory is for many; with under 100 it is a guide, and the dde model decides",
    "aliasing: sensor.poll folds one frequency onto another, which this leaves out; use dde",
    "ordered below the fold: an aligned fleet keeps a state that was not found; use dde",
    ("not confirmed: just above the fold an aligned fleet scatters, or the order is too faint to "
     "see"),
    NULL,
};

// clang-format off
static const char *const known_keys[] = {
    "models", "fleet", "waveform", "pause", "domains", "smoother", "background", "scatter",
    "record", "throttle.law", "throttle.gain", "throttle.delay", "throttle.cap", "throttle.band",
    "throttle.max_slowdown", "throttle.power_exponent", "throttle.coverage", "sensor.lags",
    "sensor.window", "sensor.poll", NULL,
};
// clang-format on

static UnknownKeys unknown_keys;

static void list_unknown_keys(void)
{
    unknown_keys_list(&unknown_keys, MODEL_LOCKED, known_keys);
}

static const char *locked_why_inapplicable(const Point *point)
{
    const Settings *settings = &point->settings;
    const char *reason = onset_model.why_inapplicable(point);
    if (reason)
        return reason;
    if (settings->throttle.law != LAW_LINEAR && settings->throttle.law != LAW_CAP)
        return "it covers only the linear and the cap law; use the dde model";
    if (point->job_table || settings->fleet.spread < 1e-4)
        return "it needs a distribution of rates, with a fleet.spread of at least 0.0001, and not "
               "identical or listed jobs; use the dde model";
    if (rates_max_offset(&settings->fleet) >= 1)
        return "it needs a fleet.cutoff, so that every rate is positive";
    if (settings->fleet.jitter > 0)
        return "with jitter no job is periodic; use the dde model";
    if (settings->scatter.detune > 0)
        return "it does not cover scatter.detune; use the dde model";
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, list_unknown_keys);
    if (unknown_key_in_use(&unknown_keys, point, settings))
        return "it does not cover one of the keys that are set; use the dde model";
    return NULL;
}

static unsigned cautions_of(const Branches *branches)
{
    unsigned found = branches->is_unfinished ? UNFINISHED : 0;
    if (!isfinite(branches->fold_gain))
        return found | NEVER_LOCKED;
    if (branches->is_ordered_below)
        found |= ORDERED_BELOW;
    if (!branches->is_confirmed_above)
        found |= UNCONFIRMED;
    if (branches->fold_clusters == 0)
        found |= NOT_PERIODIC;
    return found;
}

static bool compute(BranchSet *set, const Fleet *fleet, const Point *point, const Context *context,
                    Error *error)
{
    CriticalPoint onset;
    if (!onset_critical_point(point, context, &onset, error))
        return false;
    StateSolver *solver = state_solver_new(fleet, &point->settings);
    if (!solver)
        return OUT_OF_MEMORY(error);
    Branches *branches = &set->branches;
    const bool ok = find_branches(branches, solver, point, onset, context, error);
    state_solver_free(solver);
    set->cautions = cautions_of(branches) | (point->settings.fleet.jobs < 100 ? FEW_JOBS : 0) |
                    (onset.is_aliased ? ALIASED : 0);
    if (ok)
        branch_cache_add(set);
    return ok;
}

static void store_branches(const Branches *branches, size_t harmonics, double **values)
{
    for (size_t i = 0; i < branches->count; i++) {
        const BranchPoint *point = &branches->points[i];
        if (isnan(point->gain))
            continue;
        values[BRANCH_GAIN][i] = point->gain;
        values[BRANCH_AMPLITUDE][i] = point->amplitude;
        values[BRANCH_FREQUENCY][i] = point->frequency;
        values[BRANCH_SHARE][i] = point->locked_share;
        values[BRANCH_RISES][i] = point->rises;
        memcpy(values[BRANCH_R] + i * harmonics, point->r, harmonics * sizeof(double));
    }
}

static void store_results(const BranchSet *set, double gain, ModelOutput *output)
{
    const size_t harmonics = output->lengths[R];
    double **values = output->values;
    output->cautions = set->cautions;
    *values[GAIN_FOLD] = set->branches.fold_gain;
    *values[GAIN_ONSET] = set->branches.onset_gain;
    store_branches(&set->branches, harmonics, values);
    BranchPoint state = {.frequency = NAN};
    if (gain >= set->branches.fold_gain && !branch_state_at(&set->branches, gain, &state)) {
        output->cautions |= BEYOND_BRANCH;
        return;
    }
    memcpy(values[R], state.r, harmonics * sizeof(double));
    *values[FREQUENCY] = state.frequency;
    *values[SHARE] = state.locked_share;
}

static bool locked_solve(const Point *point, ContinuationState *continuation,
                         const Context *context, ModelOutput *output, Error *error)
{
    (void)continuation;
    BranchSet *set = calloc(1, sizeof *set);
    if (!set)
        return OUT_OF_MEMORY(error);
    Fleet fleet;
    bool ok = fleet_build_continuum(&fleet, &point->settings, NULL, error);
    if (ok && !branch_cache_find(set, &point->settings))
        ok = compute(set, &fleet, point, context, error);
    if (ok)
        store_results(set, throttled_fleet(&fleet, &point->settings).throttle.gain, output);
    fleet_free(&fleet);
    free(set);
    return ok;
}

static Cost locked_cost(const Point *point)
{
    return (Cost){.seconds = 0.15 * point_mean_stages(point),
                  .bytes = (double)(CACHED_SETS * sizeof(BranchSet)) + 4e6};
}

const Model locked_model = {
    .name = "locked",
    .revision = 1,
    .variables = variables,
    .variable_count = VARIABLES,
    .cautions = cautions,
    .why_inapplicable = locked_why_inapplicable,
    .cost = locked_cost,
    .solve = locked_solve,
};
