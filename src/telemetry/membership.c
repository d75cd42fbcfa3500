#include "telemetry/membership.h"

#include "signal/running_stats.h"

#include <complex.h>

/* How alike the starts of two devices of one job are. */
#define MAX_DETUNING 0.02 /* of the period */
#define MAX_OFFSET 0.1    /* cycles */
#define MIN_LOCKING 0.95
#define MIN_OVERLAP 0.3 /* of the iterations */

/* How closely the power of a device follows its job's. */
#define MIN_CORRELATION 0.6 /* for one with a cycle of its own, which could be another job's */
#define MIN_GAIN 0.02       /* less is a neighbour's draw on a shared supply */
#define MIN_SIGMAS 5.0

enum { FIRST_LOOK = 12, MAX_ITERATIONS = 512, MAX_POINTS = 64 };

static size_t start_before(const Cycle *cycle, double time)
{
    size_t low = 0, high = cycle->start_count;
    while (high - low > 1) {
        const size_t middle = (low + high) / 2;
        if (cycle->starts[middle].time <= time)
            low = middle;
        else
            high = middle;
    }
    return low;
}

/* The devices of one job start together, give or take their clocks. */
static bool share_a_cycle(const Cycle *a, const Cycle *b)
{
    enum { TRIES = 128 };
    if (!(fabs(a->period / b->period - 1) < MAX_DETUNING))
        return false;
    double complex sum = 0;
    double seen = 0, tried = 0;
    for (size_t i = 0; i < a->start_count; i += a->start_count / TRIES + 1) {
        size_t cursor = start_before(b, a->starts[i].time);
        const double phase = cycle_phase(b, a->starts[i].time, &cursor).cycles;
        sum += isnan(phase) ? 0 : cexp(I * TWO_PI * phase);
        seen += !isnan(phase);
        tried++;
        if (seen >= 8 && creal(sum) < 0.2 * seen)
            return false; /* they are clearly apart already */
    }
    const double timing = TWO_PI * greater(a->resolution, b->resolution) / a->period;
    return seen >= MIN_OVERLAP * tried &&
           cabs(sum) > MIN_LOCKING * exp(-square(timing) / 12) * seen &&
           fabs(carg(sum)) < MAX_OFFSET * TWO_PI + timing / 2;
}

/* Sums over iterations, with each one's means removed, so that pauses and drift count for nothing.
 */
typedef struct {
    RunningStats covariance;
    double own_variance, job_variance;
} Likeness;

/* Compares the device in one iteration with the job in the next. Noise that they share, as when the
   device is part of the job's series, then adds nothing. */
static void compare_iteration(Likeness *likeness, const Series *own, const Series *job,
                              const IterationStart *start, size_t points)
{
    RunningStats x = {0}, y = {0}, sum = {0};
    for (size_t i = 0, own_cursor = 0, job_cursor = 0; i < points; i++) {
        const double phase = ((double)i + 0.5) / (double)points;
        const double a =
            series_at(own, start[0].time + phase * (start[1].time - start[0].time), &own_cursor);
        const double b =
            series_at(job, start[1].time + phase * (start[2].time - start[1].time), &job_cursor);
        if (isnan(a + b))
            return;
        running_stats_add(&x, a, 1);
        running_stats_add(&y, b, 1);
        running_stats_add(&sum, a + b, 1);
    }
    running_stats_add(&likeness->covariance, (sum.squares - x.squares - y.squares) / 2, 1);
    likeness->own_variance += x.squares;
    likeness->job_variance += y.squares;
}

/* Takes about `count` iterations, spread over the time for which the device is logged. */
static Likeness compare(const Series *own, const Series *job, const Cycle *cycle, size_t count)
{
    Likeness likeness = {0};
    const size_t first = start_before(cycle, own->samples->x);
    const size_t last = start_before(cycle, series_end(own));
    const size_t points = (size_t)clamp(2 * cycle->period / job->interval, 8, MAX_POINTS);
    for (size_t i = first; i + 2 <= last; i += (last - first) / count + 1) {
        const IterationStart *start = &cycle->starts[i];
        if (start[2].stretch == start->stretch && start[2].number == start->number + 2)
            compare_iteration(&likeness, own, job, start, points);
    }
    return likeness;
}

static double correlation_of(const Likeness *likeness)
{
    return likeness->covariance.mean * likeness->covariance.weight /
           sqrt(likeness->own_variance * likeness->job_variance);
}

/* Whether the covariance is steadily above 0, from one iteration to another. */
static bool follows(const Likeness *likeness)
{
    const RunningStats *covariance = &likeness->covariance;
    const double error = running_stats_std(covariance) / sqrt(covariance->weight - 1);
    return covariance->weight >= 8 && covariance->mean > MIN_SIGMAS * error &&
           covariance->mean * covariance->weight > MIN_GAIN * likeness->job_variance;
}

/* Alone, a device may seem to repeat every second iteration, or twice in each. */
static bool is_harmonic(double a, double b)
{
    const double ratio = greater(a / b, b / a);
    return ratio < 4.5 && fabs(ratio / round(ratio) - 1) < MAX_DETUNING;
}

bool runs_job(const Device *device, const Series *series, const Cycle *cycle)
{
    const Series *own = &device->series;
    if (series_end(own) < cycle->starts->time || own->samples->x > series_end(series))
        return false;
    if (!has_cycle(&device->cycle)) {
        const Likeness likeness = compare(own, series, cycle, MAX_ITERATIONS);
        return follows(&likeness);
    }
    if (!is_harmonic(device->cycle.period, cycle->period))
        return false;
    if (share_a_cycle(&device->cycle, cycle))
        return true;
    Likeness likeness = compare(own, series, cycle, FIRST_LOOK);
    if (correlation_of(&likeness) < MIN_CORRELATION / 2)
        return false;
    likeness = compare(own, series, cycle, MAX_ITERATIONS);
    return follows(&likeness) && correlation_of(&likeness) > MIN_CORRELATION;
}
