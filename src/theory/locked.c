/* The locked states of the full model for many jobs, stable or not, with no averaging. See
   periodic_state.h for their equations, and branch.h for how they are followed. */
#include "fleet/build.h"
#include "fleet/rates.h"
#include "model/axes.h"
#include "scenario/entry.h"
#include "scenario/value.h"
#include "theory/branch.h"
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
    NULL,
};

/* A key that is added for the fleet's models is refused here until it is listed as known. */
static bool is_known(const Key *key)
{
    // clang-format off
    static const char *const known[] = {
        "models", "fleet", "waveform", "pause", "domains", "smoother", "background", "scatter",
        "record", "throttle.law", "throttle.gain", "throttle.delay", "throttle.cap", "throttle.band",
        "throttle.max_slowdown", "throttle.power_exponent", "throttle.coverage", "sensor.lags",
        "sensor.window", "sensor.poll",
    };
    // clang-format on
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (name_is_within(key->name, known[i]))
            return true;
    return false;
}

static bool has_default(const Key *key, const Settings *settings)
{
    Entry entry = {0};
    entry_set_default(&entry, key);
    Settings usual;
    memcpy(&usual, settings, sizeof usual);
    value_store(key, value_plain(key, entry.value).number, &usual);
    return memcmp((const char *)&usual, (const char *)settings, sizeof usual) == 0;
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
    for (const Key *key = keys; key < keys + key_count; key++)
        if (key->models & 1U << MODEL_LOCKED && !is_known(key) &&
            !key_unused_reason(key, settings) && !has_default(key, settings))
            return "it does not cover one of the keys that are set; use the dde model";
    return NULL;
}

/* What a point shares with all that differ from it only in gain, seed, start or direction. */
typedef struct {
    Settings settings;
    Branches branches;
    unsigned cautions;
} BranchSet;

static void keep_shared_settings(Settings *shared, const Settings *settings)
{
    memcpy(shared, settings, sizeof *shared);
    shared->throttle.gain = shared->throttle.band = 0;
    shared->direction = 0;
    memset(&shared->run, 0, sizeof shared->run);
    memset(&shared->start, 0, sizeof shared->start);
}

/* The latest sets, so that a map or a continuation over the gain finds each only once. A set
   depends on nothing but its settings, so whether it is found here changes no result. */
static struct {
    pthread_mutex_t lock;
    BranchSet *sets[256];
    size_t added;
} recent = {.lock = PTHREAD_MUTEX_INITIALIZER};

static bool recall(BranchSet *set)
{
    bool found = false;
    pthread_mutex_lock(&recent.lock);
    for (size_t i = 0; !found && i < COUNT_OF(recent.sets) && recent.sets[i]; i++) {
        found = memcmp((const char *)&recent.sets[i]->settings, (const char *)&set->settings,
                       sizeof(Settings)) == 0;
        if (found)
            memcpy(set, recent.sets[i], sizeof *set);
    }
    pthread_mutex_unlock(&recent.lock);
    return found;
}

static void remember(const BranchSet *set)
{
    pthread_mutex_lock(&recent.lock);
    BranchSet **place = &recent.sets[recent.added % COUNT_OF(recent.sets)];
    if (!*place)
        *place = malloc(sizeof *set);
    if (*place) {
        memcpy(*place, set, sizeof *set);
        recent.added++;
    }
    pthread_mutex_unlock(&recent.lock);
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
    const bool ok = find_branches(branches, solver, onset.gain, onset.frequency, context, error);
    state_solver_free(solver);
    const bool fold_is_onset = branches->fold_gain == onset.gain;
    set->cautions = (branches->is_unfinished ? UNFINISHED : 0) |
                    (isinf(branches->fold_gain) ? NEVER_LOCKED : 0) |
                    (isfinite(onset.gain) && fold_is_onset && branches->fold_clusters == 0
                         ? NOT_PERIODIC
                         : 0) |
                    (point->settings.fleet.jobs < 100 ? FEW_JOBS : 0) |
                    (onset.is_aliased ? ALIASED : 0);
    if (ok)
        remember(set);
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
    keep_shared_settings(&set->settings, &point->settings);
    Fleet fleet;
    bool ok = fleet_build_continuum(&fleet, &point->settings, NULL, error);
    if (ok && !recall(set))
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
                  .bytes = (double)(COUNT_OF(recent.sets) * sizeof(BranchSet)) + 4e6};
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
