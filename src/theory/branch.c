#include "theory/branch.h"

#include "theory/aligned_run.h"

enum { MAX_CURVE_POINTS = 72, MAX_EVALUATIONS = 4000 };

/* Steps are lengths in the space of a, log f and this times log K. */
#define GAIN_WEIGHT 0.5
#define FIRST_STEP 0.02
#define LONGEST_STEP 0.07
#define SHORTEST_STEP 0.005
#define FOLD_STEP 0.015
#define MAX_TURN 0.4 /* radians in a step */

/* A curve is followed up to the greater of this gain and this multiple of its least. */
#define USUAL_LAST_GAIN 3
#define LAST_GAIN_RATIO 2

/* Aligned fleets are tried at gains in this ratio, and count if this share could lock. */
#define GUESS_RATIO 1.25
#define GUESS_SHARE 0.9
#define LAST_GUESS_GAIN 50

/* Simulation checks the fold at this share of it on either side. Order counts from these levels. */
#define CHECK_MARGIN 0.03
#define WIDEST_MARGIN 0.25 /* above, where order sets in faintly */
#define ORDER_BELOW_FOLD 0.15
#define ORDER_ABOVE_FOLD 0.06

typedef struct {
    Branches *branches;
    StateSolver *solver;
    const Context *context;
    Error *error;
    bool is_stopped;
    double least_lost; /* the least gain at which a curve was lost */
} Tracer;

static void add_point(Tracer *tracer, const PeriodicState *state)
{
    const StateSolver *solver = tracer->solver;
    BranchPoint *point = &tracer->branches->points[tracer->branches->count++];
    *point = (BranchPoint){.gain = exp(state->x[LOG_GAIN]),
                           .amplitude = state->x[AMPLITUDE],
                           .frequency = state_frequency(solver, state) / solver->jobs.clusters,
                           .clusters = solver->jobs.clusters};
    if (point->amplitude == 0)
        return;
    point->locked_share = solver->jobs.locked_share;
    const size_t clusters = (size_t)point->clusters;
    entrained_order(&solver->jobs, 1 - scattered_state(solver, point->gain).slowdown,
                    max_size((size_t)solver->settings->record.harmonics, clusters), point->r);
    point->strongest = point->r[clusters - 1];
}

/* The direction from one state to another, of unit length in the unknowns that steps count. */
typedef struct {
    double along[UNKNOWNS], normal[UNKNOWNS];
} Secant;

static Secant secant_of(const StateSolver *solver, const PeriodicState *from,
                        const PeriodicState *to)
{
    const double weights[UNKNOWNS] = {
        [LOG_GAIN] = GAIN_WEIGHT, [AMPLITUDE] = 1, [LOG_FREQUENCY] = solver->frequency_unit};
    double squares = 0;
    for (size_t i = 0; i < UNKNOWNS; i++)
        squares += square(weights[i] * (to->x[i] - from->x[i]));
    Secant secant;
    for (size_t i = 0; i < UNKNOWNS; i++) {
        secant.along[i] = (to->x[i] - from->x[i]) / sqrt(squares);
        secant.normal[i] = square(weights[i]) * secant.along[i];
    }
    return secant;
}

static double turn_between(const Secant *a, const Secant *b)
{
    double cosine = 0;
    for (size_t i = 0; i < UNKNOWNS; i++)
        cosine += a->along[i] * b->normal[i];
    return acos(clamp(cosine, -1, 1));
}

static bool may_go_on(Tracer *tracer)
{
    const size_t evaluations = tracer->solver->evaluations;
    if (!tracer->is_stopped)
        tracer->is_stopped =
            !context_proceed(tracer->context, lesser((double)evaluations / 3000, 1), tracer->error);
    return !tracer->is_stopped && tracer->branches->count + 4 < MAX_BRANCH_POINTS;
}

typedef struct {
    PeriodicState state;
    Secant secant; /* by which it was reached */
} CurvePlace;

/* Takes a step of at most `*step`, which it adapts. False if even the shortest fails. */
static bool take_step(Tracer *tracer, const CurvePlace *from, double *step, CurvePlace *to)
{
    while (*step >= SHORTEST_STEP && may_go_on(tracer)) {
        to->state = from->state;
        for (size_t i = 0; i < UNKNOWNS; i++)
            to->state.x[i] += *step * from->secant.along[i];
        if (!solve_state(tracer->solver, from->secant.normal, &to->state)) {
            *step /= 3;
            continue;
        }
        to->secant = secant_of(tracer->solver, &from->state, &to->state);
        const double turn = turn_between(&from->secant, &to->secant);
        if (turn <= MAX_TURN || *step < FOLD_STEP) {
            *step *= turn < MAX_TURN / 2 ? 1.6 : 1;
            return true;
        }
        *step /= 2;
    }
    return false;
}

/* Adds the points beyond a place, until the gain is great or the amplitude is all but 0. Returns
   the gain at which the curve is lost, or else INFINITY. */
static double follow(Tracer *tracer, CurvePlace here)
{
    Branches *branches = tracer->branches;
    const size_t first = branches->count, budget = tracer->solver->evaluations + MAX_EVALUATIONS;
    double step = FIRST_STEP, gain = exp(here.state.x[LOG_GAIN]), least = gain;
    CurvePlace before = here, next;
    size_t short_until = first; /* steps stay short while there are no more points than this */
    while (branches->count < first + MAX_CURVE_POINTS && tracer->solver->evaluations < budget) {
        if (here.state.x[AMPLITUDE] + step * here.secant.along[AMPLITUDE] < FIRST_STEP / 2)
            return INFINITY;
        if (!take_step(tracer, &here, &step, &next))
            break;
        const bool passed_fold =
            gain == least && here.secant.along[LOG_GAIN] < 0 && next.secant.along[LOG_GAIN] > 0;
        if (passed_fold && branches->count > short_until) {
            /* The fold lies within the last two steps, so they are taken again in short ones. */
            short_until = --branches->count + 10;
            here = before;
            step = FOLD_STEP;
            continue;
        }
        add_point(tracer, &next.state);
        before = here;
        here = next;
        gain = exp(here.state.x[LOG_GAIN]);
        least = lesser(least, gain);
        if (gain > greater(USUAL_LAST_GAIN, LAST_GAIN_RATIO * least))
            return INFINITY;
        if (passed_fold)
            short_until = branches->count;
        if (branches->count < short_until)
            step = lesser(step, FOLD_STEP);
        step = lesser(step, gain > 1.5 * least ? 2 * LONGEST_STEP : LONGEST_STEP);
    }
    return gain;
}

/* Marks where the gain rises on the curve that begins at `first`, and ends that curve. */
static void finish_curve(Branches *branches, size_t first)
{
    BranchPoint *points = branches->points;
    for (size_t i = first; i < branches->count; i++) {
        const size_t to = max_size(i, first + 1);
        points[i].rises = to < branches->count && points[to].gain > points[to - 1].gain;
        if (points[i].gain < branches->fold_gain) {
            branches->fold_gain = points[i].gain;
            branches->fold_clusters = points[i].clusters;
        }
    }
    points[branches->count++] = (BranchPoint){.gain = NAN};
}

static void trace_from_onset(Tracer *tracer, double gain, double frequency)
{
    /* The sums are roughest at a small amplitude, so a curve that is lost there is begun again. */
    static const double amplitudes[] = {0.015, 0.06, 0.2};
    StateSolver *solver = tracer->solver;
    PeriodicState onset;
    if (!guess_from_onset(solver, gain, frequency, &onset))
        return;
    add_point(tracer, &onset);
    tracer->branches->fold_clusters = solver->jobs.clusters;
    Branches *branches = tracer->branches;
    double lost = gain;
    for (size_t i = 0; isfinite(lost) && i < COUNT_OF(amplitudes); i++) {
        CurvePlace first = {onset, {.along = {[AMPLITUDE] = 1}, .normal = {[AMPLITUDE] = 1}}};
        if (branches->points[branches->count - 1].amplitude > 0.8 * amplitudes[i])
            continue;
        first.state.x[AMPLITUDE] = amplitudes[i];
        solver->has_jacobian = false;
        if (may_go_on(tracer) && solve_state(solver, first.secant.normal, &first.state)) {
            add_point(tracer, &first.state);
            lost = follow(tracer, first);
        }
    }
    tracer->least_lost = lost;
    finish_curve(branches, 0);
}

static void reverse_from(Branches *branches, size_t first)
{
    for (size_t i = first, k = branches->count - 1; i < k; i++, k--) {
        const BranchPoint kept = branches->points[i];
        branches->points[i] = branches->points[k];
        branches->points[k] = kept;
    }
}

/* Follows the curve through a state both ways, and lists it so that the gain rises there. */
static void trace_through(Tracer *tracer, const PeriodicState *state)
{
    Branches *branches = tracer->branches;
    const size_t first = branches->count;
    add_point(tracer, state);
    for (int side = -1; side <= 1; side += 2) {
        const double fixed_gain[UNKNOWNS] = {[LOG_GAIN] = 1};
        PeriodicState beside = *state;
        beside.x[LOG_GAIN] += side * 0.01;
        double lost = exp(state->x[LOG_GAIN]);
        if (may_go_on(tracer) && solve_state(tracer->solver, fixed_gain, &beside)) {
            add_point(tracer, &beside);
            lost = follow(tracer, (CurvePlace){beside, secant_of(tracer->solver, state, &beside)});
        }
        tracer->least_lost = lesser(tracer->least_lost, lost);
        if (side < 0)
            reverse_from(branches, first);
    }
    finish_curve(branches, first);
}

static BranchPoint between(const BranchPoint *from, const BranchPoint *to, double gain)
{
    const double share = (gain - from->gain) / (to->gain - from->gain);
    BranchPoint point = *to;
    point.gain = gain;
    point.amplitude = from->amplitude + share * (to->amplitude - from->amplitude);
    point.frequency = from->frequency + share * (to->frequency - from->frequency);
    point.locked_share = from->locked_share + share * (to->locked_share - from->locked_share);
    point.strongest = from->strongest + share * (to->strongest - from->strongest);
    for (size_t m = 0; m < MAX_HARMONICS; m++)
        point.r[m] = from->r[m] + share * (to->r[m] - from->r[m]);
    return point;
}

bool branch_state_at(const Branches *branches, double gain, BranchPoint *state)
{
    bool found = false;
    for (size_t i = 1; i < branches->count; i++) {
        const BranchPoint *from = &branches->points[i - 1], *to = &branches->points[i];
        if (!(from->gain <= gain && gain < to->gain))
            continue;
        const BranchPoint here = between(from, to, gain);
        if (!found || here.clusters < state->clusters ||
            (here.clusters == state->clusters && here.amplitude > state->amplitude))
            *state = here;
        found = true;
    }
    return found;
}

/* Whether the curves so far have one cluster at that gain, with at least that share locked. */
static bool has_one_cluster(const Branches *branches, double gain, double share)
{
    BranchPoint known;
    return branch_state_at(branches, gain, &known) && known.clusters == 1 &&
           known.locked_share >= share;
}

static void trace_from_aligned(Tracer *tracer)
{
    const double fixed_gain[UNKNOWNS] = {[LOG_GAIN] = 1};
    Branches *branches = tracer->branches;
    StateSolver *solver = tracer->solver;
    int misses = 0;
    for (int rung = 0; misses < 4 && may_go_on(tracer); rung++) {
        const double gain = 2 * solver->settings->fleet.spread * pow(GUESS_RATIO, rung);
        if (gain > lesser(greater(USUAL_LAST_GAIN, LAST_GAIN_RATIO * branches->fold_gain),
                          LAST_GUESS_GAIN))
            break;
        if (has_one_cluster(branches, gain, GUESS_SHARE - 0.1))
            return;
        PeriodicState state;
        if (guess_from_aligned(solver, gain, 1 / solver->settings->fleet.period, &state) <
            GUESS_SHARE)
            continue;
        if (!solve_state(solver, fixed_gain, &state)) {
            misses++;
            continue;
        }
        if (!has_one_cluster(branches, gain, solver->jobs.locked_share - 0.05)) {
            trace_through(tracer, &state);
            return;
        }
    }
}

/* An aligned fleet that stays ordered below the fold is on a curve that was missed. */
static bool check_below_fold(Tracer *tracer, const Point *point)
{
    const double fixed_gain[UNKNOWNS] = {[LOG_GAIN] = 1};
    Branches *branches = tracer->branches;
    for (int tries = 0;; tries++) {
        const double gain = (1 - CHECK_MARGIN) * branches->fold_gain;
        AlignedRun run;
        if (!run_aligned(point, gain, 1, tracer->context, &run, tracer->error))
            return false;
        branches->is_ordered_below = run.order > ORDER_BELOW_FOLD;
        PeriodicState state;
        if (!branches->is_ordered_below || tries == 2 || !may_go_on(tracer) ||
            guess_from_aligned(tracer->solver, gain, run.frequency, &state) == 0 ||
            !solve_state(tracer->solver, fixed_gain, &state))
            return true;
        trace_through(tracer, &state);
    }
}

/* Several clusters can have states with two frequencies, which one cluster is slow to reach. */
static bool check_clusters_below_fold(Tracer *tracer, const Point *point)
{
    Branches *branches = tracer->branches;
    if (branches->is_ordered_below || branches->fold_clusters < 2)
        return true;
    AlignedRun run;
    if (!run_aligned(point, (1 - CHECK_MARGIN) * branches->fold_gain, (long)branches->fold_clusters,
                     tracer->context, &run, tracer->error))
        return false;
    branches->is_ordered_below = run.order > ORDER_BELOW_FOLD;
    return true;
}

/* The first state above the fold whose order a simulation can tell from chance, if one is near. */
static bool find_visible_state(const Branches *branches, BranchPoint *state)
{
    for (int margins = 1; margins * CHECK_MARGIN <= WIDEST_MARGIN; margins++)
        if (branch_state_at(branches, (1 + margins * CHECK_MARGIN) * branches->fold_gain, state) &&
            state->strongest >= ORDER_ABOVE_FOLD)
            return true;
    return false;
}

static bool check_above_fold(Tracer *tracer, const Point *point)
{
    BranchPoint state;
    AlignedRun run;
    if (!find_visible_state(tracer->branches, &state))
        return true;
    if (!run_aligned(point, state.gain, 1, tracer->context, &run, tracer->error))
        return false;
    tracer->branches->is_confirmed_above = run.order > state.strongest / 2;
    return true;
}

bool find_branches(Branches *branches, StateSolver *solver, const Point *point, CriticalPoint onset,
                   const Context *context, Error *error)
{
    Tracer tracer = {.branches = branches,
                     .solver = solver,
                     .context = context,
                     .error = error,
                     .least_lost = INFINITY};
    *branches = (Branches){.onset_gain = onset.gain, .fold_gain = onset.gain};
    if (isfinite(onset.gain))
        trace_from_onset(&tracer, onset.gain, onset.frequency);
    trace_from_aligned(&tracer);
    if (isfinite(branches->fold_gain) && !tracer.is_stopped &&
        !(check_below_fold(&tracer, point) && check_clusters_below_fold(&tracer, point) &&
          check_above_fold(&tracer, point)))
        return false;
    branches->is_unfinished = tracer.least_lost < 1.1 * branches->fold_gain;
    if (solver->jobs.out_of_memory)
        return OUT_OF_MEMORY(error);
    return !tracer.is_stopped;
}
