#include "assess/remedies.h"

#include "assess/adjustments.h"
#include "assess/parallel.h"

/* Each list of amounts starts with the least change, and ends with 0. */
static const double shorter[] = {0.95, 0.9, 0.8, 0.7, 0.6, 0.5, 0.4, 0.3, 0.2, 0.1, 0.05, 0.01, 0};
static const double longer[] = {0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0};
static const double weaker[] = {0.9, 0.8, 0.65, 0.5, 0.4, 0.3, 0.2, 0.1, 0.05, 0.02, 0};
static const double detunings[] = {0.005, 0.01, 0.02, 0.03, 0.05, 0.07,
                                   0.1,   0.15, 0.2,  0.3,  0.4,  0};
static const double slacks[] = {0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 0};
static const double floors[] = {0.4, 0.5, 0.6, 0.7, 0.75, 0.8, 0.85, 0.9, 0.95, 0};
static const double raises[] = {1.02, 1.05, 1.1, 1.15, 1.2, 1.25, 1.3, 1.4, 1.5, 2, 3, 5, 0};

/* Two kinds that act on the same thing are not combined. The parts of a pair are applied in this
   order, because any other kind fixes a gain in Kc at its present value. */
typedef enum { ON_DELAY, ON_PERIODS, ON_FLOOR, ON_CAP, ON_GAIN } Target;

typedef struct {
    const char *name;
    Target target;
    const double *amounts;
    Adjustment *adjustment, *otherwise;
} RemedyKind;

// clang-format off
static const RemedyKind kinds[REMEDY_KINDS] = {
    {"shorter delay", ON_DELAY,   shorter,   scale_delay,   scale_loop},
    {"longer delay",  ON_DELAY,   longer,    add_delay,     NULL},
    {"lower gain",    ON_GAIN,    weaker,    scale_gain,    NULL},
    {"detuning",      ON_PERIODS, detunings, set_detuning,  NULL},
    {"timetable",     ON_PERIODS, slacks,    set_timetable, NULL},
    {"gap filling",   ON_FLOOR,   floors,    set_floor,     NULL},
    {"higher cap",    ON_CAP,     raises,    scale_cap,     NULL},
};
// clang-format on

/* The nearest misses that other kinds are added to. */
enum { FIRST_PARTS = 2 };

/* One change of one kind. */
typedef struct {
    const RemedyKind *kind; /* NULL for no change */
    Adjustment *adjustment;
    double amount;
} RemedyPart;

/* The search through one kind, alone or on top of a part that is fixed. */
typedef struct {
    const RemedyKind *kind; /* NULL if it is not made */
    RemedyPart fixed, best_part;
    Remedy best;           /* the first that cures, or else the nearest miss */
    RemedyPart needs_room; /* the last part that met the limits, but saturated the throttle */
} Ladder;

typedef struct {
    const Trial *now;
    const Scenario *scenario;
    Ladder ladders[(1 + FIRST_PARTS) * REMEDY_KINDS]; /* each kind alone, and then the pairs */
    Ladder *nearest;                                  /* if none seemed to cure */
} RemedySearch;

static bool was_tried(const Ladder *ladder)
{
    return ladder->best.changes.count > 0;
}

static bool cures(const Ladder *ladder)
{
    return was_tried(ladder) && ladder->best.status == CURES;
}

/* False if the part changes nothing. */
static bool add_part(Remedy *remedy, RemedyPart part, const RemedySearch *search)
{
    Changes changes = adjusted(part.adjustment, part.amount, search->now, search->scenario);
    const bool changes_something = changes.count > 0;
    changes_append(&remedy->changes, &changes);
    changes_free(&changes);
    const char *joint = remedy->name.text[0] ? " and " : "";
    remedy->name = phrase_format("%s%s%s", remedy->name.text, joint, part.kind->name);
    if (part.kind->target == ON_CAP)
        remedy->cap_factor = part.amount;
    return changes_something;
}

static bool add_parts(Remedy *remedy, RemedyPart fixed, RemedyPart part, const RemedySearch *search)
{
    if (!fixed.kind)
        return add_part(remedy, part, search);
    if (fixed.kind->target < part.kind->target)
        return add_part(remedy, fixed, search) && add_part(remedy, part, search);
    return add_part(remedy, part, search) && add_part(remedy, fixed, search);
}

/* Keeps the pair of parts in the ladder if it cures, or is the nearest miss so far. */
static bool try_parts(Ladder *ladder, RemedyPart fixed, RemedyPart part, const RemedySearch *search,
                      Error *error)
{
    Remedy remedy = {.cap_factor = 1};
    bool is_judged = add_parts(&remedy, fixed, part, search);
    bool ok = true;
    if (is_judged && !screen_remedy(&remedy, search->now, search->scenario, error)) {
        is_judged = false;
        ok = error->fault == FAULT_INPUT; /* a setting that the model refuses is no remedy */
    }
    if (is_judged && remedy.outcome.verdict == SATURATES && remedy.outcome.limits_met)
        ladder->needs_room = part;
    if (is_judged && (!was_tried(ladder) || remedy.status == CURES ||
                      remedy.shortfall < ladder->best.shortfall)) {
        changes_free(&ladder->best.changes);
        ladder->best = remedy;
        ladder->fixed = fixed;
        ladder->best_part = part;
    } else {
        changes_free(&remedy.changes);
    }
    return ok;
}

static bool climb(Ladder *ladder, Adjustment *adjustment, const RemedySearch *search, Error *error)
{
    for (const double *amount = ladder->kind->amounts; *amount != 0 && !cures(ladder); amount++) {
        const RemedyPart part = {.kind = ladder->kind, .adjustment = adjustment, .amount = *amount};
        if (!try_parts(ladder, ladder->fixed, part, search, error))
            return false;
    }
    return true;
}

/* With the second part in place, less of the first may do. */
static bool ease_fixed_part(Ladder *ladder, const RemedySearch *search, Error *error)
{
    RemedyPart eased = ladder->fixed;
    const double *amount = eased.kind->amounts;
    while (*amount != eased.amount)
        amount++;
    while (amount > eased.kind->amounts && ladder->fixed.amount == eased.amount) {
        eased.amount = *--amount;
        if (!try_parts(ladder, eased, ladder->best_part, search, error))
            return false;
    }
    return true;
}

static bool search_ladder(const RemedySearch *search, Ladder *ladder, Error *error)
{
    const RemedyKind *kind = ladder->kind;
    if (!kind)
        return true;
    if (!climb(ladder, kind->adjustment, search, error))
        return false;
    if (kind->otherwise && !climb(ladder, kind->otherwise, search, error))
        return false;
    return !ladder->fixed.kind || !cures(ladder) || ease_fixed_part(ladder, search, error);
}

static bool search_single(void *context, size_t index, Error *error)
{
    RemedySearch *search = context;
    search->ladders[index].kind = &kinds[index];
    return search_ladder(search, &search->ladders[index], error);
}

static bool search_pair(void *context, size_t index, Error *error)
{
    RemedySearch *search = context;
    return search_ladder(search, &search->ladders[REMEDY_KINDS + index], error);
}

/* NULL if none of the ladders was tried. */
static const Ladder *nearest(const Ladder *ladders, size_t count, const Ladder *except)
{
    const Ladder *best = NULL;
    for (const Ladder *ladder = ladders; ladder < ladders + count; ladder++)
        if (ladder != except && was_tried(ladder) &&
            (!best || ladder->best.shortfall < best->best.shortfall))
            best = ladder;
    return best;
}

/* A part that saturates the throttle, as gap filling does, needs a higher cap to go with it. */
static RemedyPart first_part(const Ladder *first, const RemedyKind *second)
{
    const bool needs_room = second->target == ON_CAP && first->needs_room.kind;
    return needs_room ? first->needs_room : first->best_part;
}

static void plan_pairs(RemedySearch *search)
{
    const Ladder *firsts[FIRST_PARTS] = {nearest(search->ladders, REMEDY_KINDS, NULL)};
    firsts[1] = nearest(search->ladders, REMEDY_KINDS, firsts[0]);
    for (size_t i = 0; i < FIRST_PARTS && firsts[i]; i++)
        for (size_t k = 0; k < REMEDY_KINDS; k++) {
            const bool is_repeat = i > 0 && &kinds[k] == firsts[0]->kind;
            if (kinds[k].target != firsts[i]->kind->target && !is_repeat)
                search->ladders[(i + 1) * REMEDY_KINDS + k] =
                    (Ladder){.kind = &kinds[k], .fixed = first_part(firsts[i], &kinds[k])};
        }
}

/* A miss may have had only a brief run, and its figures are about to be reported. */
static bool confirm_nearest(RemedySearch *search, Error *error)
{
    const Ladder *best = nearest(search->ladders, COUNT_OF(search->ladders), NULL);
    if (!best || cures(best))
        return true;
    search->nearest = &search->ladders[best - search->ladders];
    return judge_remedy(&search->nearest->best, search->now, search->scenario, error);
}

static void take_remedy(Remedy *into, Ladder *ladder)
{
    *into = ladder->best;
    ladder->best.changes = (Changes){0};
}

static void insert_by_cost(Remedies *remedies, Ladder *ladder)
{
    Remedy *place = &remedies->found[remedies->count++];
    for (; place > remedies->found && remedy_cost(place - 1) > remedy_cost(&ladder->best); place--)
        *place = place[-1];
    take_remedy(place, ladder);
}

static void collect(Remedies *remedies, RemedySearch *search)
{
    Ladder *ladders = search->ladders;
    for (size_t i = 0; i < COUNT_OF(search->ladders); i++) {
        if (cures(&ladders[i]))
            insert_by_cost(remedies, &ladders[i]);
        else if (i < REMEDY_KINDS && was_tried(&ladders[i]))
            phrase_append(&remedies->of_no_help, kinds[i].name);
    }
    if (remedies->count == 0 && search->nearest)
        take_remedy(&remedies->nearest_miss, search->nearest);
}

bool find_remedies(Remedies *remedies, const Trial *now, const Scenario *scenario, int threads,
                   Error *error)
{
    remedies->are_needed = now->verdict != SCATTERED || !now->limits_met;
    if (!remedies->are_needed)
        return true;
    RemedySearch search = {.now = now, .scenario = scenario};
    bool ok = run_in_parallel(search_single, &search, REMEDY_KINDS, threads, error);
    const Ladder *best = nearest(search.ladders, REMEDY_KINDS, NULL);
    if (ok && best && !cures(best)) {
        plan_pairs(&search);
        ok = run_in_parallel(search_pair, &search, (size_t)FIRST_PARTS * REMEDY_KINDS, threads,
                             error);
    }
    ok = ok && confirm_nearest(&search, error);
    collect(remedies, &search);
    for (size_t i = 0; i < COUNT_OF(search.ladders); i++)
        changes_free(&search.ladders[i].best.changes);
    return ok;
}

void remedies_free(Remedies *remedies)
{
    for (size_t i = 0; i < remedies->count; i++)
        changes_free(&remedies->found[i].changes);
    changes_free(&remedies->nearest_miss.changes);
}
