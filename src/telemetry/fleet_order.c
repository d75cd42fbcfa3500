#include "telemetry/fleet_order.h"

#include "signal/sample_times.h"

#include <complex.h>

/* Of the weight of the jobs that have begun and not ended, this much must have a phase: a few jobs
   always look ordered. */
#define MIN_PRESENCE 0.8

/* The weighted sums over the jobs at one time. */
typedef struct {
    double complex sums[MAX_HARMONICS];
    double present, expected;
    size_t jobs;
} PhaseSums;

static void add_job(PhaseSums *total, const Cycle *cycle, double time, size_t *cursor,
                    size_t harmonics)
{
    const double weight = cycle_swing(cycle), phase = cycle_phase(cycle, time, cursor).cycles;
    if (time >= cycle->starts->time && time < cycle->starts[cycle->start_count - 1].time)
        total->expected += weight;
    if (isnan(phase))
        return;
    total->present += weight;
    total->jobs++;
    const double complex phasor = cexp(I * TWO_PI * (phase - floor(phase)));
    double complex term = weight;
    for (size_t m = 0; m < harmonics; m++) {
        term *= phasor;
        total->sums[m] += term;
    }
}

/* Fills `r`, with NaN if too few jobs have a phase then. Each job has a cursor, for rising times.
 */
static void order_at(const LoggedJobs *jobs, double time, size_t *cursors, size_t harmonics,
                     double *r)
{
    PhaseSums total = {0};
    for (size_t i = 0; i < jobs->count; i++)
        if (has_cycle(&jobs->items[i].cycle))
            add_job(&total, &jobs->items[i].cycle, time, &cursors[i], harmonics);
    const bool is_known =
        total.jobs >= min_size(jobs->cycling, 2) && total.present >= MIN_PRESENCE * total.expected;
    for (size_t m = 0; m < harmonics; m++)
        r[m] = is_known ? lesser(cabs(total.sums[m]) / total.present, 1) : NAN;
}

static void take_means(FleetOrder *order, const LoggedJobs *jobs, double span, size_t *cursors)
{
    double total = 0, squares = 0, shortest = INFINITY, known = 0;
    for (const LoggedJob *job = jobs->items; job < jobs->items + jobs->count; job++)
        if (has_cycle(&job->cycle)) {
            total += cycle_swing(&job->cycle);
            squares += square(cycle_swing(&job->cycle));
            shortest = lesser(shortest, job->cycle.period);
        }
    order->floor = sqrt(squares) / total;
    const SampleTimes times = sample_times(0, span, order->times.step, shortest);
    for (size_t i = 0; i < times.parts * DENSE_SAMPLES; i++) {
        double r[MAX_HARMONICS] = {0};
        order_at(jobs, sample_time(times, i / DENSE_SAMPLES, i % DENSE_SAMPLES, DENSE_SAMPLES),
                 cursors, order->harmonics, r);
        if (isnan(r[0]))
            continue;
        known++;
        for (size_t m = 0; m < order->harmonics; m++)
            order->mean[m] += r[m];
    }
    for (size_t m = 0; m < order->harmonics; m++)
        order->mean[m] /= known;
}

/* The jobs' own variances stand for independent jobs', so a meter's smoothing cancels. */
static double amplification_of(const FleetOrder *order, const LoggedJobs *jobs, UniformAxis times,
                               double *together)
{
    double apart = 0, sum = 0;
    for (const LoggedJob *job = jobs->items; job < jobs->items + jobs->count; job++)
        for (size_t i = 0, sample = 0, start = 0; has_cycle(&job->cycle) && i < times.count; i++) {
            const double time = uniform_at(times, i);
            const size_t nearest =
                min_size((size_t)(time / order->times.step + 0.5), order->times.count - 1);
            const double excess = series_at(&job->series, time, &sample) - job->cycle.mean;
            const double phase = cycle_phase(&job->cycle, time, &start).cycles;
            if (isnan(excess + phase + order->series[nearest * order->harmonics]))
                continue;
            together[i] += excess;
            apart += square(excess);
        }
    for (size_t i = 0; i < times.count; i++)
        sum += square(together[i]);
    return sqrt(sum / apart);
}

bool measure_order(FleetOrder *order, const LoggedJobs *jobs, const TotalPower *power)
{
    *order = (FleetOrder){.floor = NAN, .amplification = NAN};
    if (!power->series || jobs->cycling == 0)
        return true;
    const double span = uniform_at(power->times, power->times.count - 1);
    const size_t count = (size_t)(span / power->record.interval) + 1;
    order->times = (UniformAxis){.step = power->record.interval, .count = count};
    order->harmonics = (size_t)power->record.harmonics;
    order->series = calloc(count * order->harmonics, sizeof *order->series);
    size_t *cursors = calloc(2 * jobs->count, sizeof *cursors);
    double *together = calloc(power->times.count, sizeof *together);
    const bool ok = order->series && cursors && together;
    if (ok) {
        for (size_t i = 0; i < count; i++)
            order_at(jobs, uniform_at(order->times, i), cursors, order->harmonics,
                     order->series + i * order->harmonics);
        take_means(order, jobs, span, cursors + jobs->count);
        order->amplification = amplification_of(order, jobs, power->times, together);
    }
    free(cursors);
    free(together);
    return ok;
}
