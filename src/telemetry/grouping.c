#include "telemetry/grouping.h"

#include "signal/running_stats.h"
#include "telemetry/cycle_search.h"
#include "telemetry/sum.h"

#include <complex.h>

/* How alike the starts of two devices of one job are. */
#define MAX_DETUNING 0.02 /* of the period */
#define MAX_OFFSET 0.1    /* cycles */
#define MIN_LOCKING 0.95
#define MIN_OVERLAP 0.3 /* of the iterations */

/* How closely the power of a device follows its job's. */
#define MIN_CORRELATION 0.75 /* of what each has with itself */
#define MIN_GAIN 0.02        /* less is a neighbour's draw on a shared supply */
#define MAX_MISMATCH 0.05    /* of its own period, if it has one, from a harmonic of the job's */

enum { MIN_COMPARED = 8, MAX_POINTS = 32 };

/* Most devices run some other job, which a few iterations show. Each look takes so many, and needs
   a correlation of so many standard errors. */
static const struct {
    size_t iterations;
    double sigmas;
} looks[] = {{MIN_COMPARED, 0}, {32, 1.2}, {256, 5}};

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
        const double phase = cycle_phase(b, a->starts[i].time, &cursor).cycles - a->lead;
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

/* Each iteration's means are removed, so that pauses and drift count for nothing. */
typedef struct {
    RunningStats correlation; /* of each iteration */
    double covariance, job_variance;
    size_t own_cursor, job_cursor;
} Likeness;

/* Compares the device in one iteration with the job in the next. Noise that they share, as when the
   device is part of the job's series, then adds nothing. */
static void compare_iteration(Likeness *likeness, const Series *own, const Series *job,
                              const IterationStart *start, size_t points)
{
    RunningStats x = {0}, y = {0};
    double covariance = 0;
    for (size_t i = 0; i < points; i++) {
        const double phase = ((double)i + 0.5) / (double)points;
        const double now = start[0].time + phase * (start[1].time - start[0].time);
        const double next = start[1].time + phase * (start[2].time - start[1].time);
        const double a = series_at(own, now, &likeness->own_cursor);
        const double b = series_at(job, next, &likeness->job_cursor);
        if (isnan(a + b))
            return;
        running_stats_add(&x, a, 1);
        covariance += (a - x.mean) * (b - y.mean);
        running_stats_add(&y, b, 1);
    }
    const double scale = sqrt(x.squares * y.squares);
    running_stats_add(&likeness->correlation, scale > 0 ? covariance / scale : 0, 1);
    likeness->covariance += covariance;
    likeness->job_variance += y.squares;
}

/* Takes up to `count` iterations, spread over the time for which the device is logged. */
static Likeness compare(const Series *own, const Series *job, const Cycle *cycle, size_t count)
{
    Likeness likeness = {0};
    const size_t first = start_before(cycle, own->samples->x);
    const size_t last = start_before(cycle, series_end(own));
    const size_t points = (size_t)clamp(cycle->period / job->interval, 8, MAX_POINTS);
    for (size_t i = first; i + 2 <= last; i += (last - first) / count + 1) {
        const IterationStart *start = &cycle->starts[i];
        if (start[2].stretch == start->stretch && start[2].number == start->number + 2)
            compare_iteration(&likeness, own, job, start, points);
    }
    return likeness;
}

/* Noise lowers a correlation, so it is judged against how well each series repeats itself. */
static bool follows(const Series *own, const Series *job, const Cycle *cycle)
{
    Likeness likeness;
    const RunningStats *correlation = &likeness.correlation;
    for (size_t i = 0; i < COUNT_OF(looks); i++) {
        likeness = compare(own, job, cycle, looks[i].iterations);
        const double error = running_stats_std(correlation) / sqrt(correlation->weight - 1);
        if (correlation->mean <= looks[i].sigmas * error)
            return false;
    }
    if (correlation->weight < MIN_COMPARED ||
        likeness.covariance < MIN_GAIN * likeness.job_variance)
        return false;
    const size_t count = looks[COUNT_OF(looks) - 1].iterations;
    const double own_repeat = compare(own, own, cycle, count).correlation.mean;
    const double job_repeat = compare(job, job, cycle, count).correlation.mean;
    return correlation->mean > MIN_CORRELATION * sqrt(greater(own_repeat * job_repeat, 0));
}

/* Alone, a device may seem to repeat every second iteration, or twice in each. */
static bool is_harmonic(double a, double b)
{
    const double ratio = greater(a / b, b / a);
    return ratio < 4.5 && fabs(ratio / round(ratio) - 1) < MAX_MISMATCH;
}

/* `series` and `cycle` are those of the job's clearest device, or the mean of several. The device
   needs no cycle of its own: one too weak or noisy to show it alone still follows the job's. */
static bool runs_job(const LoggedDevice *device, const Series *series, const Cycle *cycle)
{
    const Series *own = &device->series;
    if (series_end(own) < cycle->starts->time || own->samples->x > series_end(series))
        return false;
    if (has_cycle(&device->cycle) && !is_harmonic(device->cycle.period, cycle->period))
        return false;
    return share_a_cycle(&device->cycle, cycle) || follows(own, series, cycle);
}

/* A swing under this share of the high level is a device's own ripple, unless others share it. */
#define MIN_LONE_SWING 0.05

enum { MAX_SUMS = 8 }; /* that are searched for a cycle */

typedef struct {
    LoggedDevice **devices;
    size_t count;
} DeviceList;

typedef struct {
    DeviceGroup *groups;
    size_t group_count;
    PeriodRange periods;
    int threads;
} Grouping;

static double strength_of(const LoggedDevice *device)
{
    return cycle_swing(&device->cycle) * time_cycling(&device->cycle);
}

static int by_strength_then_place(const void *first, const void *second)
{
    const LoggedDevice *a = *(LoggedDevice *const *)first, *b = *(LoggedDevice *const *)second;
    if (strength_of(a) != strength_of(b))
        return strength_of(a) < strength_of(b) ? 1 : -1;
    return (a > b) - (a < b);
}

/* Takes the devices that run a job out of the list, into the next group. Returns the one of them
   that cycles for longest, or NULL if there are none. */
static const LoggedDevice *gather(Grouping *grouping, DeviceList *left, const Series *series,
                                  const Cycle *cycle)
{
#pragma omp parallel for schedule(dynamic, 16) num_threads(grouping->threads)
    for (size_t i = 0; i < left->count; i++)
        if (runs_job(left->devices[i], series, cycle))
            left->devices[i]->job = grouping->group_count;
    const LoggedDevice *longest = NULL;
    size_t kept = 0;
    for (size_t i = 0; i < left->count; i++) {
        LoggedDevice *device = left->devices[i];
        if (device->job == NO_JOB)
            left->devices[kept++] = device;
        else if (!longest || time_cycling(&device->cycle) > time_cycling(&longest->cycle))
            longest = device;
    }
    left->count = kept;
    return longest;
}

static void close_group(Grouping *grouping, double period)
{
    grouping->groups[grouping->group_count++] = (DeviceGroup){.period = period, .job = NO_JOB};
}

static void group_behind_leaders(Grouping *grouping, DeviceList *left)
{
    while (left->count > 0 && has_cycle(&left->devices[0]->cycle)) {
        LoggedDevice *leader = *left->devices++;
        left->count--;
        Cycle *cycle = &leader->cycle;
        const LoggedDevice *longest = gather(grouping, left, &leader->series, cycle);
        if (!longest && cycle_swing(cycle) < MIN_LONE_SWING * cycle->high) {
            cycle_reject(cycle, "the power is steady, but for a ripple of under %.0f%%",
                         100 * MIN_LONE_SWING);
            continue;
        }
        /* Others may show the cycle only at times when the leader does not. */
        if (longest && time_cycling(&longest->cycle) > time_cycling(cycle))
            gather(grouping, left, &longest->series, &longest->cycle);
        leader->job = grouping->group_count;
        close_group(grouping, cycle->period);
    }
}

/* Sets `found` if the mean of the devices has a cycle that some of them follow. False if memory is
   short. */
static bool group_behind_mean(Grouping *grouping, DeviceList *left, bool *found)
{
    Series mean;
    Cycle cycle = {.period = NAN};
    bool ok = sum_like_devices(left->devices, left->count, &mean);
    for (size_t i = 0; ok && i < mean.count; i++)
        mean.samples[i].y /= (double)left->count;
    if (ok)
        ok = find_cycle(&mean, grouping->periods, &cycle);
    *found = ok && has_cycle(&cycle) && gather(grouping, left, &mean, &cycle);
    if (*found)
        close_group(grouping, cycle.period);
    free(cycle.starts);
    free(mean.samples);
    return ok;
}

bool group_devices(LoggedDevice **devices, size_t count, PeriodRange periods, int threads,
                   DeviceGroup *groups)
{
    Grouping grouping = {.groups = groups, .periods = periods, .threads = threads};
    DeviceList left = {devices, count};
    qsort(devices, count, sizeof(LoggedDevice *), by_strength_then_place);
    group_behind_leaders(&grouping, &left);
    bool found = true;
    for (size_t i = 0; found && left.count > 1 && i < MAX_SUMS; i++)
        if (!group_behind_mean(&grouping, &left, &found))
            return false;
    return true;
}
