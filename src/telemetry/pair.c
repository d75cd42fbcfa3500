#include "telemetry/pair.h"

#include "base/roots.h"

#include <complex.h>
#include <gsl/gsl_cdf.h>
#include <gsl/gsl_statistics_double.h>

const char *const coupling_names[] = {"no evidence", "attracting", "repelling"};

enum { MIN_PERIODS = 24, PATH_POINTS = 256, REARRANGEMENTS = 4 };
#define OFFSET_WEIGHT 0.3
#define MIN_LOCKING 0.3   /* for the test of holding to apply */
#define MAX_DETUNING 0.25 /* of the mean period */
#define CLOCK_ERROR 1e-3  /* by which two hosts may differ on one period */

/* One mean period in which both jobs cycle. */
typedef struct {
    double offset;     /* at its start */
    double advance[2]; /* of each job, in cycles */
    size_t unbroken;   /* such periods just before it */
} SharedPeriod;

typedef struct {
    SharedPeriod *periods;
    size_t count;
    double resolution[2]; /* the time between readings, in each job's cycles */
} PairTrace;

static void trace_pair(PairTrace *trace, const Cycle *a, const Cycle *b, double period)
{
    size_t cursors[2] = {0, 0}, later[2] = {0, 0}, unbroken = 0;
    double next = -INFINITY;
    /* Going from start to start skips the pauses, however long they are. */
    for (const IterationStart *start = a->starts; start + 1 < a->starts + a->start_count; start++) {
        if (start->stretch != start[1].stretch)
            continue;
        if (next < start->time) {
            next = start->time;
            unbroken = 0;
        }
        while (next < start[1].time) {
            const CyclePhase from[] = {cycle_phase(a, next, &cursors[0]),
                                       cycle_phase(b, next, &cursors[1])};
            next += period;
            const CyclePhase to[] = {cycle_phase(a, next, &later[0]),
                                     cycle_phase(b, next, &later[1])};
            const SharedPeriod shared = {
                .offset = from[0].cycles - from[1].cycles,
                .advance = {to[0].cycles - from[0].cycles, to[1].cycles - from[1].cycles},
                .unbroken = unbroken};
            const bool is_whole = !isnan(shared.advance[0] + shared.advance[1]) &&
                                  from[0].stretch == to[0].stretch &&
                                  from[1].stretch == to[1].stretch;
            unbroken = is_whole ? unbroken + 1 : 0;
            if (is_whole)
                trace->periods[trace->count++] = shared;
        }
    }
}

static double correlation_p_value(double correlation, double samples)
{
    const double freedom = samples - 2, r = lesser(fabs(correlation), 1 - 1e-12);
    if (freedom < 1 || isnan(correlation + freedom))
        return 1;
    return 2 * gsl_cdf_tdist_Q(r * sqrt(freedom / (1 - square(r))), freedom);
}

/* Each job's phase at up to PATH_POINTS times, less the second's mean advance, so that the second's
   path closes into a ring. Pauses are cut out. */
typedef struct {
    size_t count;
    double complex phasors[2][PATH_POINTS];
    double rounding; /* the share of their phase locking that rounded times could explain */
} PhasePaths;

/* Rises are timed to the resolution. Equal jobs with no jitter can round alike, and then seem
   closer than any rearrangement of them; wandering by about that much undoes that. */
static double rounding_share(const double *phases, size_t count, double resolution)
{
    double places[PATH_POINTS];
    for (size_t i = 0; i < count; i++)
        places[i] = (double)i;
    const double trend = square(gsl_stats_correlation(places, 1, phases, 1, count));
    const double wander = gsl_stats_variance(phases, 1, count) * (trend <= 1 ? 1 - trend : 0);
    return square(PI * resolution) / 2 *
           exp(-2 * square(PI) * greater(wander / square(resolution) - 1.0 / 12, 0));
}

static void trace_paths(const PairTrace *trace, PhasePaths *paths)
{
    double phases[2][PATH_POINTS] = {0}, reached[2] = {0, 0}, mean = 0;
    for (size_t i = 0; i < trace->count; i++)
        mean += trace->periods[i].advance[1] / (double)trace->count;
    paths->count = min_size(trace->count, PATH_POINTS);
    for (size_t point = 0, i = 0; point < paths->count; point++) {
        for (; i < point * trace->count / paths->count; i++)
            for (size_t job = 0; job < 2; job++)
                reached[job] += trace->periods[i].advance[job] - mean;
        for (size_t job = 0; job < 2; job++) {
            phases[job][point] = reached[job];
            paths->phasors[job][point] = cexp(I * TWO_PI * reached[job]);
        }
    }
    paths->rounding = lesser(rounding_share(phases[0], paths->count, trace->resolution[0]),
                             rounding_share(phases[1], paths->count, trace->resolution[1]));
}

/* How steady the offset would be with the second path turned round its ring: as it is, mirrored,
   run backwards, and both. */
static void steadiness_after(const PhasePaths *paths, size_t shift,
                             double steadiness[REARRANGEMENTS])
{
    const size_t count = paths->count;
    for (size_t backwards = 0; backwards < 2; backwards++) {
        double sums[2][2] = {{0}};
        for (size_t i = 0, k = shift; i < count; i++) {
            const double complex a = paths->phasors[0][i];
            const double complex b = paths->phasors[1][backwards ? count - 1 - k : k];
            sums[0][0] += creal(a) * creal(b);
            sums[0][1] += creal(a) * cimag(b);
            sums[1][0] += cimag(a) * creal(b);
            sums[1][1] += cimag(a) * cimag(b);
            k = k + 1 < count ? k + 1 : 0;
        }
        steadiness[2 * backwards] =
            hypot(sums[0][0] + sums[1][1], sums[1][0] - sums[0][1]) / (double)count;
        steadiness[2 * backwards + 1] =
            hypot(sums[0][0] - sums[1][1], sums[1][0] + sums[0][1]) / (double)count;
    }
}

/* For jobs that hold an offset. The score is R (1 + OFFSET_WEIGHT |cos offset|), with R its
   steadiness. If they are independent, any rearrangement of one's path, at any offset, was as
   likely as what was seen; the p-value is the share of those that score as high. */
static double holding_p_value(const PairTrace *trace, double offset)
{
    PhasePaths paths;
    trace_paths(trace, &paths);
    double steadiness[REARRANGEMENTS], share = 0;
    steadiness_after(&paths, 0, steadiness);
    const double score =
        steadiness[0] * (1 + OFFSET_WEIGHT * fabs(cos(TWO_PI * offset))) * (1 - paths.rounding / 2);
    for (size_t shift = 0; shift < paths.count; shift++) {
        steadiness_after(&paths, shift, steadiness);
        for (size_t i = 0; i < REARRANGEMENTS; i++)
            share += acos(clamp((score / steadiness[i] - 1) / OFFSET_WEIGHT, 0, 1)) / (PI / 2);
    }
    return greater(share, 1) / (double)(REARRANGEMENTS * paths.count);
}

/* For jobs that slip past each other. Coupling makes the offset fall at a rate of `*pull` times its
   sine. The offset is taken two periods before, so that it shares no timing error with its change.
   NaN if it does not go all the way round. */
static double slip_p_value(const PairTrace *trace, double *work, double *pull)
{
    const SharedPeriod *end = trace->periods + trace->count;
    double travel = 0, min = 0, max = 0;
    for (const SharedPeriod *period = trace->periods; period < end; period++) {
        travel += period->advance[0] - period->advance[1];
        min = lesser(min, travel);
        max = greater(max, travel);
    }
    const double drift = travel / (double)trace->count;
    double *sines = work, *changes = work + trace->count;
    size_t count = 0;
    for (const SharedPeriod *period = trace->periods; period < end; period++)
        if (period->unbroken >= 2) {
            sines[count] = sin(TWO_PI * (period[-2].offset + 2.5 * drift));
            changes[count++] = period->advance[0] - period->advance[1];
        }
    if (max - min < 1 || count < MIN_PERIODS)
        return NAN;
    *pull = -gsl_stats_correlation(sines, 1, changes, 1, count);
    /* Neighbouring changes share an iteration, so they count as fewer independent samples. */
    const double memory = greater(gsl_stats_lag1_autocorrelation(changes, 1, count), 0);
    return correlation_p_value(*pull, (double)count / (1 + 2 * memory));
}

/* The least p-value of the tests that apply, times their number (Bonferroni). */
static void test_coupling(const PairTrace *trace, double detuning, double *work, JobPair *pair)
{
    double complex mean = 0;
    for (size_t i = 0; i < trace->count; i++)
        mean += cexp(I * TWO_PI * fmod(trace->periods[i].offset, 1)) / (double)trace->count;
    pair->locking = lesser(cabs(mean), 1);
    pair->offset = carg(mean) / TWO_PI;
    pair->may_be_one_job =
        !pair->are_named && (pair->locking > MIN_LOCKING || detuning < CLOCK_ERROR);
    if (pair->may_be_one_job)
        return;

    double pull = 0;
    const double slipping = slip_p_value(trace, work, &pull);
    const double holding = pair->locking > MIN_LOCKING ? holding_p_value(trace, pair->offset) : NAN;
    const double tests = !isnan(slipping) + !isnan(holding);
    pair->p_value = tests > 0 ? lesser(tests * fmin(slipping, holding), 1) : 1;
    pull = isnan(slipping) ? creal(mean) : pull;
    if (pair->p_value < SIGNIFICANCE)
        pair->coupling = pull > 0 ? ATTRACTING : REPELLING;
}

bool test_pair(const Cycle *a, const Cycle *b, JobPair *pair)
{
    pair->coupling = NO_EVIDENCE;
    pair->p_value = pair->locking = pair->offset = NAN;
    const double period = (a->period + b->period) / 2;
    const double detuning = fabs(a->period - b->period) / period;
    if (!(detuning < MAX_DETUNING))
        return true;
    gsl_use_status_codes();
    double capacity = 1;
    for (size_t i = 1; i < a->start_count; i++)
        if (a->starts[i].stretch == a->starts[i - 1].stretch)
            capacity += (a->starts[i].time - a->starts[i - 1].time) / period + 1;
    PairTrace trace = {.periods = malloc((size_t)capacity * sizeof(SharedPeriod)),
                       .resolution = {a->resolution / a->period, b->resolution / b->period}};
    double *work = malloc(2 * (size_t)capacity * sizeof *work);
    const bool ok = trace.periods && work;
    if (ok)
        trace_pair(&trace, a, b, period);
    if (trace.count >= MIN_PERIODS)
        test_coupling(&trace, detuning, work, pair);
    free(trace.periods);
    free(work);
    return ok;
}
