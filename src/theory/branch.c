#include "theory/branch.h"

enum { MAX_CURVE_POINTS = 72, MAX_EVALUATIONS = 4000 };

/* Steps are lengths in the space of a, log f and this times log K. */
#define GAIN_WEIGHT 0.5
#define FIRST_STEP 0.02
#define LONGEST_STEP 0.07
#define SHORTEST_STEP 0.004
#define MAX_TURN 0.35 /* radians in a step, which keeps a fold's gain within 0.5% */

/* A curve is followed up to the greater of this gain and this multiple of its least. */
#define USUAL_LAST_GAIN 3
#define LAST_GAIN_RATIO 2

/* Aligned fleets are tried at gains in this ratio, and count if this share could lock. */
#define SEED_RATIO 1.25
#define SEED_SHARE 0.9
#define LAST_SEED_GAIN 50

typedef struct {
    Branches *branches;
    StateSolver *solver;
    const Context *context;
    Error *error;
    bool is_stopped;
    double least_lost; /* the least gain at which a curve was lost on its way down */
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
    entrained_order(&solver->jobs, 1 - scattered_state(solver, point->gain).slowdown,
                    (size_t)solver->settings->record.harmonics, point->r);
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

/* Adds the points beyond `state`, until the gain is great or the amplitude is all but 0. */
static void follow(Tracer *tracer, PeriodicState state, Secant secant)
{
    StateSolver *solver = tracer->solver;
    const size_t last = tracer->branches->count + MAX_CURVE_POINTS;
    const size_t budget = solver->evaluations + MAX_EVALUATIONS;
    double step = FIRST_STEP, least = exp(state.x[LOG_GAIN]), gain = least;
    while (step >= SHORTEST_STEP && tracer->branches->count < last &&
           solver->evaluations < budget && may_go_on(tracer)) {
        PeriodicState next = state;
        for (size_t i = 0; i < UNKNOWNS; i++)
            next.x[i] += step * secant.along[i];
        if (next.x[AMPLITUDE] < FIRST_STEP / 4 && secant.along[AMPLITUDE] < 0)
            return;
        if (!solve_state(solver, secant.normal, &next)) {
            step /= 3;
            continue;
        }
        const Secant taken = secant_of(solver, &state, &next);
        const double turn = turn_between(&secant, &taken);
        if (turn > MAX_TURN && step >= 2 * SHORTEST_STEP) {
            step /= 2;
            continue;
        }
        add_point(tracer, &next);
        state = next;
        secant = taken;
        gain = exp(state.x[LOG_GAIN]);
        least = lesser(least, gain);
        if (gain > greater(USUAL_LAST_GAIN, LAST_GAIN_RATIO * least))
            return;
        if (turn < MAX_TURN / 2)
            step = lesser(1.6 * step, gain > 1.5 * least ? 2 * LONGEST_STEP : LONGEST_STEP);
    }
    tracer->least_lost = lesser(tracer->least_lost, gain);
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
    /* A density that ends abruptly has an onset too narrow to start from. */
    static const double amplitudes[] = {0.01, 0.04, 0.15};
    const double fixed_amplitude[UNKNOWNS] = {[AMPLITUDE] = 1};
    StateSolver *solver = tracer->solver;
    PeriodicState onset;
    if (!guess_from_onset(solver, gain, frequency, &onset))
        return;
    add_point(tracer, &onset);
    tracer->branches->fold_clusters = solver->jobs.clusters;
    bool has_begun = false;
    for (size_t i = 0; !has_begun && i < COUNT_OF(amplitudes); i++) {
        PeriodicState first = onset;
        first.x[AMPLITUDE] = amplitudes[i];
        solver->has_jacobian = false;
        has_begun = solve_state(solver, fixed_amplitude, &first);
        if (has_begun) {
            add_point(tracer, &first);
            follow(tracer, first, secant_of(solver, &onset, &first));
        }
    }
    if (!has_begun)
        tracer->least_lost = gain;
    finish_curve(tracer->branches, 0);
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
        if (may_go_on(tracer) && solve_state(tracer->solver, fixed_gain, &beside)) {
            add_point(tracer, &beside);
            follow(tracer, beside, secant_of(tracer->solver, state, &beside));
        } else {
            tracer->least_lost = lesser(tracer->least_lost, exp(state->x[LOG_GAIN]));
        }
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
        const double gain = 2 * solver->settings->fleet.spread * pow(SEED_RATIO, rung);
        if (gain > lesser(greater(USUAL_LAST_GAIN, LAST_GAIN_RATIO * branches->fold_gain),
                          LAST_SEED_GAIN))
            break;
        if (has_one_cluster(branches, gain, SEED_SHARE - 0.1))
            return;
        PeriodicState state;
        if (guess_from_aligned(solver, gain, &state) < SEED_SHARE)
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

bool find_branches(Branches *branches, StateSolver *solver, double onset_gain,
                   double onset_frequency, const Context *context, Error *error)
{
    Tracer tracer = {.branches = branches,
                     .solver = solver,
                     .context = context,
                     .error = error,
                     .least_lost = INFINITY};
    *branches = (Branches){.onset_gain = onset_gain, .fold_gain = onset_gain};
    if (isfinite(onset_gain))
        trace_from_onset(&tracer, onset_gain, onset_frequency);
    trace_from_aligned(&tracer);
    branches->is_unfinished = tracer.least_lost < 1.1 * branches->fold_gain;
    if (solver->jobs.out_of_memory)
        return OUT_OF_MEMORY(error);
    return !tracer.is_stopped;
}
