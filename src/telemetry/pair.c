#include "telemetry/pair.h"

#include "base/roots.h"

#include <complex.h>
#include <gsl/gsl_cdf.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <stdlib.h>

const char *const coupling_names[] = {"no evidence", "attracting", "repelling"};

enum { LEAST_STEPS = 24, PATH_POINTS = 256, REARRANGEMENTS = 4 };
#define LEVEL 0.05
#define OFFSET_WEIGHT 0.3

/* One mean period in which both jobs cycle. */
typedef struct {
    double offset;     /* at its start */
    double advance[2]; /* of each job, in cycles */
    size_t unbroken;   /* such steps just before it */
} Step;

typedef struct {
    Step *steps;
    size_t count;
    double tick[2]; /* the time between readings, in each job's cycles */
} Record;

static void follow(Record *record, const Cycle *a, const Cycle *b, double period)
{
    size_t cursors[2] = {0, 0}, later[2] = {0, 0}, unbroken = 0;
    double next = -INFINITY;
    /* Starting each stretch at a beat skips the pauses, however long they are. */
    for (const Beat *beat = a->beats; beat + 1 < a->beats + a->beat_count; beat++) {
        if (beat->run != beat[1].run)
            continue;
        if (next < beat->time) {
            next = beat->time;
            unbroken = 0;
        }
        while (next < beat[1].time) {
            const Phase from[] = {phase_at(a, next, &cursors[0]), phase_at(b, next, &cursors[1])};
            next += period;
            const Phase to[] = {phase_at(a, next, &later[0]), phase_at(b, next, &later[1])};
            const Step step = {from[0].cycles - from[1].cycles,
                               {to[0].cycles - from[0].cycles, to[1].cycles - from[1].cycles},
                               unbroken};
            const bool is_whole = !isnan(step.advance[0] + step.advance[1]) &&
                                  from[0].run == to[0].run && from[1].run == to[1].run;
            unbroken = is_whole ? unbroken + 1 : 0;

            if (is_whole)
                record->steps[record->count++] = step;
        }
    }
}

static double correlation_p_value(double correlation, double samples)
{
    const double freedom = samples - 2, r = lesser(fabs(correlation), 1 - 1e-12);
    return freedom >= 1 && !isnan(correlation)
               ? 2 * gsl_cdf_tdist_Q(r * sqrt(freedom / (1 - square(r))), freedom)
               : 1;
}

/* Each job's phase at up to PATH_POINTS times, less the second's mean advance, so that the second's
   path closes into a ring. Pauses are cut out. */
typedef struct {
    size_t count;
    double complex turns[2][PATH_POINTS];
    double blur; /* the share of a steadiness that the timing of edges could account for */
} Paths;

/* Edges are timed to a tick. Equal jobs with no jitter can round alike, and then seem closer than
   any rearrangement of them; wandering by a tick or so undoes that. */
static double blur_of(const double *phases, size_t count, double tick)
{
    double places[PATH_POINTS];
    for (size_t i = 0; i < count; i++)
        places[i] = (double)i;
    const double trend = square(gsl_stats_correlation(places, 1, phases, 1, count));
    const double wander = gsl_stats_variance(phases, 1, count) * (trend <= 1 ? 1 - trend : 0);
    return square(PI * tick) / 2 *
           exp(-2 * square(PI) * greater(wander / square(tick) - 1.0 / 12, 0));
}

static void trace_paths(const Record *record, Paths *paths)
{
    double phases[2][PATH_POINTS], reached[2] = {0, 0}, mean = 0;
    for (size_t i = 0; i < record->count; i++)
        mean += record->steps[i].advance[1] / (double)record->count;
    paths->count = min_size(record->count, PATH_POINTS);
    for (size_t point = 0, i = 0; point < paths->count; point++) {
        for (; i < point * record->count / paths->count; i++)
            for (size_t job = 0; job < 2; job++)
                reached[job] += record->steps[i].advance[job] - mean;
        for (size_t job = 0; job < 2; job++)
            paths->turns[job][point] = cexp(I * TWO_PI * (phases[job][point] = reached[job]));
    }
    paths->blur = lesser(blur_of(phases[0], paths->count, record->tick[0]),
                         blur_of(phases[1], paths->count, record->tick[1]));
}

/* How steady the offset would be with the second path turned round its ring: as it is, mirrored,
   run backwards, and both. */
static void steadiness_after(const Paths *paths, size_t shift, double steadiness[REARRANGEMENTS])
{
    const size_t count = paths->count;
    for (size_t backwards = 0; backwards < 2; backwards++) {
        double sums[2][2] = {{0}};
        for (size_t i = 0, k = shift; i < count; i++) {
            const double complex a = paths->turns[0][i],
                                 b = paths->turns[1][backwards ? count - 1 - k : k];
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
static double holding_p_value(const Record *record, double offset)
{
    Paths paths;
    trace_paths(record, &paths);
    double steadiness[REARRANGEMENTS], share = 0;
    steadiness_after(&paths, 0, steadiness);
    const double score =
        steadiness[0] * (1 + OFFSET_WEIGHT * fabs(cos(TWO_PI * offset))) * (1 - paths.blur / 2);
    for (size_t shift = 0; shift < paths.count; shift++) {
        steadiness_after(&paths, shift, steadiness);
        for (size_t i = 0; i < REARRANGEMENTS; i++)
            share += acos(clamp((score / steadiness[i] - 1) / OFFSET_WEIGHT, 0, 1)) / (PI / 2);
    }
    return greater(share, 1) / (double)(REARRANGEMENTS * paths.count);
}

/* For jobs that slip past each other. Coupling makes the offset fall at a rate of `*pull` times its
   sine. The offset is taken two steps before, so that it shares no timing error with its change.
   NaN if it does not go all the way round. */
static double slip_p_value(const Record *record, double *work, double *pull)
{
    double drift = 0, travel = 0, least = 0, most = 0;
    for (const Step *step = record->steps; step < record->steps + record->count; step++) {
        travel += step->advance[0] - step->advance[1];
        least = lesser(least, travel);
        most = greater(most, travel);
    }
    drift = travel / (double)record->count;
    double *sines = work, *changes = work + record->count;
    size_t count = 0;
    for (const Step *step = record->steps; step < record->steps + record->count; step++)
        if (step->unbroken >= 2) {
            sines[count] = sin(TWO_PI * (step[-2].offset + 2.5 * drift));
            changes[count++] = step->advance[0] - step->advance[1];
        }
    if (most - least < 1 || count < LEAST_STEPS)
        return NAN;
    *pull = -gsl_stats_correlation(sines, 1, changes, 1, count);
    /* Neighbouring changes share an iteration, so their sum varies more than their own variance
     * says. */
    const double memory = greater(gsl_stats_lag1_autocorrelation(changes, 1, count), 0);
    return correlation_p_value(*pull, (double)count / (1 + 2 * memory));
}

/* The least p-value of the tests that apply, times their number (Bonferroni). */
static void weigh(const Record *record, double *work, Pair *pair)
{
    double complex mean = 0;
    for (size_t i = 0; i < record->count; i++)
        mean += cexp(I * TWO_PI * fmod(record->steps[i].offset, 1)) / (double)record->count;
    pair->locking = lesser(cabs(mean), 1);
    pair->offset = carg(mean) / TWO_PI;

    double pull = 0;
    const double slipping = slip_p_value(record, work, &pull);
    const double holding = pair->locking > 0.3 ? holding_p_value(record, pair->offset) : NAN;
    const double tests = !isnan(slipping) + !isnan(holding);
    pair->p_value = tests > 0 ? lesser(tests * fmin(slipping, holding), 1) : 1;
    pull = isnan(slipping) ? creal(mean) : pull;
    pair->coupling = pair->p_value >= LEVEL ? NO_EVIDENCE : pull > 0 ? ATTRACTING : REPELLING;
}

bool test_pair(const Cycle *a, const Cycle *b, Pair *pair)
{
    *pair = (Pair){pair->first, pair->second, NO_EVIDENCE, NAN, NAN, NAN};
    const double period = (a->period + b->period) / 2;
    if (!(fabs(a->period - b->period) < 0.25 * period))
        return true;
    gsl_use_status_codes();
    double room = 1;
    for (size_t i = 1; i < a->beat_count; i++)
        room += a->beats[i].run == a->beats[i - 1].run
                    ? (a->beats[i].time - a->beats[i - 1].time) / period + 1
                    : 0;
    Record record = {malloc((size_t)room * sizeof(Step)),
                     .tick = {a->resolution / a->period, b->resolution / b->period}};
    double *work = malloc(2 * (size_t)room * sizeof *work);
    const bool ok = record.steps && work;
    if (ok)
        follow(&record, a, b, period);
    if (ok && record.count >= LEAST_STEPS)
        weigh(&record, work, pair);
    free(record.steps);
    free(work);
    return ok;
}
