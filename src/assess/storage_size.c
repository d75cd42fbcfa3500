#include "assess/storage_size.h"

#include "assess/parallel.h"
#include "assess/setup.h"

enum { SIZING_RUNS = 2 * SEEDS, CUTOFFS = 3, RESPONSES = 2, SECONDS_AN_HOUR = 3600 };

#define PRECISION 1.04 /* of a bisection, as a ratio */
#define NOT_ENOUGH 0.8 /* this share of the power or the energy must fail */
#define SMALLEST 1e-4  /* share of a size that works, below which the search does not go */

enum { POWER, ENERGY };

typedef struct {
    bool meets_limits;
    LimitMeasures measures;
    double peak, charge_used, loss, cycles;
} SizingRun;

typedef struct {
    const Classification *now;
    const Scenario *scenario;
    int threads;
    double cutoff, response; /* NaN for the scenario's own */
    double best[2];          /* the least power and energy that are known to work */
    SizingRun of_best[SIZING_RUNS];

    Changes changes; /* that are being tried */
    SizingRun runs[SIZING_RUNS];
    size_t hardest; /* the run that failed last, which is tried first */
} Sizing;

static bool solve_run(Sizing *sizing, size_t index, Error *error)
{
    const RunChoice choice = {.seed = sizing->now->seeds[index / 2], .is_aligned = index % 2 == 1};
    Variant variant;
    const bool ok = solve_assessed_run(&variant, sizing->scenario, &sizing->changes, choice, error);
    if (ok) {
        const RunMetrics metrics = metrics_of(&sizing->now->trial.tree, &variant);
        sizing->runs[index] = (SizingRun){
            .meets_limits = metrics.meets_limits,
            .measures = metrics.measures,
            .peak = variant_value(&variant, "dde_storage_power_peak"),
            .charge_used = 2 * greater(variant_value(&variant, "dde_storage_charge_max") - 0.5,
                                       0.5 - variant_value(&variant, "dde_storage_charge_min")),
            .loss = variant_value(&variant, "dde_storage_loss"),
            .cycles = variant_value(&variant, "dde_storage_cycles")};
    }
    variant_free(&variant);
    return ok;
}

static bool solve_other_run(void *context, size_t index, Error *error)
{
    Sizing *sizing = context;
    return solve_run(sizing, index + (index >= sizing->hardest), error);
}

/* Sizes have three digits, so that what is printed is what was tried. */
static double rounded(double value)
{
    return strtod(number_rounded(value, 3).text, NULL);
}

static void describe_size(Changes *changes, const Sizing *sizing, const double *size)
{
    changes_add(changes, "storage.power", "%sMW", number_rounded(size[POWER] / 1e6, 6).text);
    changes_add(changes, "storage.energy", "%sMWh",
                number_rounded(size[ENERGY] / 1e6 / SECONDS_AN_HOUR, 6).text);
    if (!isnan(sizing->cutoff))
        changes_add(changes, "storage.cutoff", "%sHz", number_rounded(sizing->cutoff, 3).text);
    if (!isnan(sizing->response))
        changes_add(changes, "storage.response", "%sms",
                    number_rounded(1e3 * sizing->response, 3).text);
}

/* Keeps the size as the best if it works. */
static bool try_size(Sizing *sizing, const double *size, bool *works, Error *error)
{
    describe_size(&sizing->changes, sizing, size);
    *works = false;
    if (!solve_run(sizing, sizing->hardest, error))
        return false;
    if (!sizing->runs[sizing->hardest].meets_limits)
        return true;
    if (!run_in_parallel(solve_other_run, sizing, SIZING_RUNS - 1, sizing->threads, error))
        return false;
    for (size_t i = 0; i < SIZING_RUNS; i++)
        if (!sizing->runs[i].meets_limits) {
            sizing->hardest = i;
            return true;
        }
    *works = true;
    memmove(sizing->best, size, sizeof sizing->best);
    memcpy(sizing->of_best, sizing->runs, sizeof sizing->runs);
    return true;
}

static double rounded_part(size_t part, double value)
{
    return part == POWER ? rounded(value) : SECONDS_AN_HOUR * rounded(value / SECONDS_AN_HOUR);
}

/* Tries the best size with another power or energy. */
static bool try_part(Sizing *sizing, size_t part, double value, bool *works, Error *error)
{
    double size[] = {sizing->best[POWER], sizing->best[ENERGY]};
    size[part] = value;
    return try_size(sizing, size, works, error);
}

/* What the runs have used is a good first guess at what they need. */
static double used_part(const Sizing *sizing, size_t part)
{
    double used = 0;
    for (const SizingRun *run = sizing->of_best; run < sizing->of_best + SIZING_RUNS; run++)
        used = greater(used, part == POWER ? run->peak : run->charge_used * sizing->best[ENERGY]);
    return used;
}

/* Halves a part until it fails, and then bisects. */
static bool shrink(Sizing *sizing, size_t part, double least, Error *error)
{
    double too_little = 0, next = lesser(used_part(sizing, part), sizing->best[part]) / 2;
    while (sizing->best[part] > PRECISION * greater(too_little, least)) {
        bool works;
        next = rounded_part(part, greater(next, least));
        if (!try_part(sizing, part, next, &works, error))
            return false;
        if (!works)
            too_little = next;
        next = too_little > 0 ? lesser(sqrt(too_little * sizing->best[part]), 2 * too_little)
                              : sizing->best[part] / 2;
    }
    return true;
}

/* Less storage can do better by chance, which a bisection may have passed over. */
static bool confirm_least(Sizing *sizing, const double *least, Error *error)
{
    for (size_t part = POWER, failures = 0; failures < 2; part = ENERGY - part) {
        const double less = NOT_ENOUGH * sizing->best[part];
        bool works = false;
        if (less >= least[part] && !try_part(sizing, part, less, &works, error))
            return false;
        failures = works ? 0 : failures + 1;
    }
    return true;
}

/* A limit on slow changes needs a lower cutoff, and one on fast changes a shorter response. Storage
   that can take the site's whole peak for a day never reaches its own limits. */
static bool find_ample(Sizing *sizing, bool *works, Error *error)
{
    const Trial *trial = &sizing->now->trial;
    const double power = rounded(
        2 * greater(trial->metrics[RUN_RANDOM].power_peak, trial->metrics[RUN_ALIGNED].power_peak));
    const double size[] = {power, rounded_part(ENERGY, 24 * SECONDS_AN_HOUR * power)};
    const int cutoffs = scenario_states(sizing->scenario, KEY(storage.cutoff)) ? 1 : CUTOFFS;
    const int responses = scenario_states(sizing->scenario, KEY(storage.response)) ? 1 : RESPONSES;
    const StorageSettings *usual = &trial_settings(trial)->storage;
    *works = false;
    for (int i = 0; i < responses * cutoffs && !*works; i++) {
        const int lower = i % cutoffs, shorter = i / cutoffs;
        sizing->cutoff = lower ? usual->cutoff / pow(4, lower) : NAN;
        sizing->response = shorter ? usual->response / pow(10, shorter) : NAN;
        if (!try_size(sizing, size, works, error))
            return false;
    }
    return true;
}

static bool search(Sizing *sizing, StorageSize *size, Error *error)
{
    if (!find_ample(sizing, &size->is_found, error))
        return false;
    size->response = isnan(sizing->response) ? trial_settings(&sizing->now->trial)->storage.response
                                             : sizing->response;
    if (!size->is_found) {
        size->worst = sizing->runs[sizing->hardest].measures;
        changes_append(&size->changes, &sizing->changes);
        return true;
    }
    const double least[] = {SMALLEST * used_part(sizing, POWER),
                            SMALLEST * used_part(sizing, ENERGY)};
    if (!shrink(sizing, POWER, greater(least[POWER], 1e-3), error) ||
        !shrink(sizing, ENERGY, greater(least[ENERGY], 1e-3), error) ||
        !confirm_least(sizing, least, error))
        return false;
    size->power = sizing->best[POWER];
    size->energy = sizing->best[ENERGY];
    describe_size(&size->changes, sizing, sizing->best);
    size->worst = no_measures();
    for (const SizingRun *run = sizing->of_best; run < sizing->of_best + SIZING_RUNS; run++) {
        size->worst = greater_measures(size->worst, run->measures);
        size->loss = greater(size->loss, run->loss);
        size->cycles = greater(size->cycles, run->cycles);
    }
    return true;
}

bool size_storage(StorageSize *size, const Classification *now, const Scenario *scenario,
                  int threads, Error *error)
{
    if (now->trial.limits_met)
        return true;
    Sizing sizing = {
        .now = now,
        .scenario = scenario,
        .threads = threads,
    };
    size->was_sought = search(&sizing, size, error);
    changes_free(&sizing.changes);
    /* Storage that the model refuses is no remedy. */
    return size->was_sought || error->fault == FAULT_INPUT;
}
