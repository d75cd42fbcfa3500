#include "telemetry/fleet_order.h"

#include "base/array.h"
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

static void take_means(FleetOrder *order, const LoggedJobs *jobs, const TotalPower *power,
                       size_t *cursors)
{
    double total = 0, squares = 0, shortest = INFINITY, known = 0;
    for (const LoggedJob *job = jobs->items; job < jobs->items + jobs->count; job++)
        if (has_cycle(&job->cycle)) {
            total += cycle_swing(&job->cycle);
            squares += square(cycle_swing(&job->cycle));
            shortest = lesser(shortest, job->cycle.period);
        }
    order->floor = sqrt(squares) / total;
    for (Series stretch = {0}; series_next_stretch(&power->series, &stretch);) {
        const SampleTimes times = sample_times(stretch.samples->x, series_end(&stretch),
                                               power->record.interval, shortest);
        const double weight = series_span(&stretch) / (double)times.parts;
        for (size_t i = 0; i < times.parts * DENSE_SAMPLES; i++) {
            double r[MAX_HARMONICS] = {0};
            order_at(jobs, sample_time(times, i / DENSE_SAMPLES, i % DENSE_SAMPLES, DENSE_SAMPLES),
                     cursors, order->harmonics, r);
            if (isnan(r[0]))
                continue;
            known += weight;
            for (size_t m = 0; m < order->harmonics; m++)
                order->mean[m] += weight * r[m];
        }
    }
    for (size_t m = 0; m < order->harmonics; m++)
        order->mean[m] /= known;
}

/* The jobs' own variances stand for independent jobs', so a meter's smoothing cancels. */
static double amplification_of(const FleetOrder *order, const LoggedJobs *jobs, const Series *total,
                               double *together)
{
    double apart = 0, sum = 0;
    for (const LoggedJob *job = jobs->items; job < jobs->items + jobs->count; job++) {
        size_t sample = 0, start = 0, nearest = 0;
        for (size_t i = 0; has_cycle(&job->cycle) && i < total->count; i++) {
            const double time = total->samples[i].x;
            while (nearest + 1 < order->time_count &&
                   order->times[nearest + 1] - time < time - order->times[nearest])
                nearest++;
            const double excess = series_at(&job->series, time, &sample) - job->cycle.mean;
            const double phase = cycle_phase(&job->cycle, time, &start).cycles;
            if (isnan(excess + phase + order->series[nearest * order->harmonics]))
                continue;
            together[i] += excess;
            apart += square(excess);
        }
    }
    for (size_t i = 0; i < total->count; i++)
        sum += square(together[i]);
    return sqrt(sum / apart);
}

/* False if memory is short. */
static bool list_times(FleetOrder *order, const Series *total, double step)
{
    size_t capacity = 0;
    for (Series stretch = {0}; series_next_stretch(total, &stretch);) {
        const double first = ceil(series_hold(&stretch, 0).from / step);
        for (size_t i = 0; (first + (double)i) * step <= series_end(&stretch); i++) {
            if (!array_reserve(&order->times, &capacity, order->time_count + 1, sizeof(double)))
                return false;
            order->times[order->time_count++] = (first + (double)i) * step;
        }
    }
    return true;
}

bool measure_order(FleetOrder *order, const LoggedJobs *jobs, const TotalPower *power)
{
    *order = (FleetOrder){.floor = NAN, .amplification = NAN};
    if (jobs->cycling > 0 && !list_times(order, &power->series, power->record.interval))
        return false;
    if (order->time_count == 0)
        return true;
    order->harmonics = (size_t)power->record.harmonics;
    order->series = calloc(order->time_count * order->harmonics, sizeof *order->series);
    size_t *cursors = calloc(2 * jobs->count, sizeof *cursors);
    double *together = calloc(power->series.count, sizeof *together);
    const bool ok = order->series && cursors && together;
    if (ok) {
        for (size_t i = 0; i < order->time_count; i++)
            order_at(jobs, order->times[i], cursors, order->harmonics,
                     order->series + i * order->harmonics);
        take_means(order, jobs, power, cursors + jobs->count);
        order->amplification = amplification_of(order, jobs, &power->series, together);
    }
    free(cursors);
    free(together);
    return ok;
}
