#include "assess/safety_margins.h"

#include "assess/adjustments.h"
#include "theory/onset.h"

SafetyMargins no_margins(void)
{
    SafetyMargins margins = {
        .critical_gain = NAN, .critical_frequency = NAN, .theory_gain = NAN, .theory_delay = NAN};
    for (size_t i = 0; i < SAFE_ENDS; i++)
        margins.ends[i] = (SafeEnd){.safe = NAN, .first_unsafe = NAN, .last_tried = NAN};
    return margins;
}

void margins_free(SafetyMargins *margins)
{
    for (size_t i = 0; i < SAFE_ENDS; i++)
        changes_free(&margins->ends[i].changes);
}

static bool margins_from_theory(SafetyMargins *margins, const Study *study, Error *error)
{
    if (onset_model.why_inapplicable(&study->first))
        return true;
    Changes changes = {0};
    changes_add(&changes, "models", "onset");
    changes_add(&changes, "record.harmonics", "1");
    Variant variant;
    const bool ok = variant_solve(&variant, study->scenario, &changes, error);
    if (ok) {
        const unsigned cautions = (unsigned)variant_value(&variant, "onset_status");
        margins->is_rough = cautions & (ONSET_FEW_JOBS | ONSET_ALIASED);
        margins->cap_is_idle = cautions & ONSET_IDLE;
        margins->critical_frequency = variant_value(&variant, "onset_frequency");
    }
    /* Under an idle cap only the peaks couple the jobs, and the theory leaves those out. */
    if (ok && !margins->cap_is_idle) {
        margins->critical_gain = variant_value(&variant, "onset_gain_critical");
        margins->theory_gain = variant_value(&variant, "onset_gain_margin");
        margins->theory_delay = variant_value(&variant, "onset_delay_margin");
    }
    variant_free(&variant);
    changes_free(&changes);
    return ok;
}

/* Each starts with no change. Delays are in periods, and their steps are too short to pass over a
   band of delays that lock. */
static const double higher[] = {1, 1.1, 1.25, 1.5, 2, 2.5, 3, 4, 6, 10};
static const double lower[] = {1, 0.9, 0.7, 0.5, 0.25, 0.1};
static const double longer[] = {0,   0.025, 0.05, 0.1, 0.15, 0.2, 0.3,
                                0.4, 0.5,   0.6,  0.7, 0.8,  0.9, 1};

typedef struct {
    Adjustment *adjustment;
    const double *amounts;
    size_t count;
    double sign;
} Direction;

static const Direction directions[SAFE_ENDS] = {
    [MORE_GAIN] = {scale_gain, higher, COUNT_OF(higher), 1},
    [LESS_GAIN] = {scale_gain, lower, COUNT_OF(lower), 1},
    [MORE_DELAY] = {add_delay, longer, COUNT_OF(longer), 1},
    [LESS_DELAY] = {add_delay, longer, COUNT_OF(longer), -1},
};

typedef struct {
    const Direction *direction;
    const Trial *now;
    const Scenario *scenario;
} EndSearch;

static Changes changes_at(const EndSearch *search, size_t step)
{
    const Direction *direction = search->direction;
    if (step == 0)
        return (Changes){0};
    return adjusted(direction->adjustment, direction->sign * direction->amounts[step], search->now,
                    search->scenario);
}

/* A delay is never shortened to less than nothing. */
static double amount_at(const EndSearch *search, size_t step)
{
    const Direction *direction = search->direction;
    if (direction->adjustment == scale_gain || step == 0)
        return direction->amounts[step];
    const ControlTree *tree = &search->now->tree;
    double longest = 0;
    for (size_t i = 0; i < tree->controller_count; i++)
        longest = greater(longest, tree->controllers[i].delay);
    const double period = trial_settings(search->now)->fleet.period;
    return greater(direction->sign * direction->amounts[step] * period, -longest);
}

static bool is_scattered_at(const EndSearch *search, size_t step, size_t seed, bool *scattered,
                            Error *error)
{
    Changes changes = changes_at(search, step);
    set_seed(&changes, (int64_t)ENTRY(search->scenario, run.seed)->value.number, seed);
    TrialOutcome outcome;
    const bool ok = find_outcome(&outcome, search->scenario, &changes, UNTIL_VERDICT, error);
    changes_free(&changes);
    *scattered = ok && outcome.verdict == SCATTERED;
    return ok;
}

/* Goes out with the user's seed until a step is unsafe. A setting that the model refuses only ends
   the search. */
static bool step_out(SafeEnd *end, const EndSearch *search, size_t *safe, Error *error)
{
    for (bool scattered = true; scattered && *safe + 1 < search->direction->count;) {
        const size_t step = *safe + 1;
        if (amount_at(search, step) == amount_at(search, *safe))
            break;
        if (!is_scattered_at(search, step, 0, &scattered, error))
            return error->fault == FAULT_INPUT;
        end->last_tried = amount_at(search, step);
        end->first_unsafe = scattered ? INFINITY : end->last_tried;
        *safe += scattered;
    }
    return true;
}

/* Comes back until the other seeds agree. */
static bool step_back(SafeEnd *end, const EndSearch *search, size_t *safe, Error *error)
{
    for (size_t seed = 1; *safe > 0 && seed < SEEDS;) {
        bool scattered;
        if (!is_scattered_at(search, *safe, seed++, &scattered, error))
            return false;
        if (!scattered) {
            end->first_unsafe = amount_at(search, (*safe)--);
            seed = 1;
        }
    }
    return true;
}

bool find_margin(SafetyMargins *margins, size_t search, const Trial *now, const Scenario *scenario,
                 Error *error)
{
    if (search == SAFE_ENDS)
        return margins_from_theory(margins, now->study, error);
    const EndSearch own = {.direction = &directions[search], .now = now, .scenario = scenario};
    Changes first = changes_at(&own, 1);
    const bool has_key = first.count > 0;
    changes_free(&first);
    if (now->verdict != SCATTERED || !has_key)
        return true;
    SafeEnd *end = &margins->ends[search];
    size_t safe = 0;
    if (!step_out(end, &own, &safe, error) || !step_back(end, &own, &safe, error))
        return false;
    end->safe = amount_at(&own, safe);
    end->changes = changes_at(&own, safe);
    return true;
}
