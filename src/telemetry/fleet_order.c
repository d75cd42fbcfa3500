#include "telemetry/fleet_order.h"

#include <complex.h>

/* Of the weight of the jobs that have begun and not ended, this much must have a phase: a few jobs
   always look ordered. */
#define MIN_PRESENCE 0.8

typedef struct {
    double present, expected;
    size_t jobs;
} Presence;

static void add_job(const FleetOrder *order, const Cycle *cycle, double complex *sums,
                    Presence *presence)
{
    const double weight = cycle_swing(cycle);
    for (size_t i = 0, cursor = 0; i < order->times.count; i++) {
        const double time = uniform_at(order->times, i);
        const double phase = cycle_phase(cycle, time, &cursor).cycles;
        if (time >= cycle->starts->time && time < cycle->starts[cycle->start_count - 1].time)
            presence[i].expected += weight;
        if (isnan(phase))
            continue;
        presence[i].present += weight;
        presence[i].jobs++;
        const double complex phasor = cexp(I * TWO_PI * (phase - floor(phase)));
        double complex term = weight;
        for (size_t m = 0; m < order->harmonics; m++) {
            term *= phasor;
            sums[i * order->harmonics + m] += term;
        }
    }
}

static void take_order(FleetOrder *order, const LoggedJobs *jobs, double complex *sums,
                       Presence *presence)
{
    const size_t harmonics = order->harmonics;
    double total = 0, squares = 0, known = 0;
    for (const LoggedJob *job = jobs->items; job < jobs->items + jobs->count; job++)
        if (has_cycle(&job->cycle)) {
            add_job(order, &job->cycle, sums, presence);
            total += cycle_swing(&job->cycle);
            squares += square(cycle_swing(&job->cycle));
        }
    order->floor = sqrt(squares) / total;
    for (size_t i = 0; i < order->times.count; i++) {
        const bool is_known = presence[i].jobs >= min_size(jobs->cycling, 2) &&
                              presence[i].present >= MIN_PRESENCE * presence[i].expected;
        known += is_known;
        for (size_t m = 0; m < harmonics; m++) {
            const double r = lesser(cabs(sums[i * harmonics + m]) / presence[i].present, 1);
            order->series[i * harmonics + m] = is_known ? r : NAN;
            order->mean[m] += is_known ? r : 0;
        }
    }
    for (size_t m = 0; m < harmonics; m++)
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
    double complex *sums = calloc(count * order->harmonics, sizeof *sums);
    Presence *presence = calloc(count, sizeof *presence);
    double *together = calloc(power->times.count, sizeof *together);
    const bool ok = order->series && sums && presence && together;
    if (ok) {
        take_order(order, jobs, sums, presence);
        order->amplification = amplification_of(order, jobs, power->times, together);
    }
    free(sums);
    free(presence);
    free(together);
    return ok;
}
