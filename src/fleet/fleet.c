#include "fleet/fleet.h"

#include "base/random.h"

double *fleet_new_column(Fleet *fleet)
{
    size_t used = 0;
    while (fleet->owned[used])
        used++;
    assert(used + 1 < MAX_OWNED_COLUMNS);
    fleet->owned[used] = calloc(fleet->count, sizeof(double));
    return fleet->owned[used];
}

void fleet_free(Fleet *fleet)
{
    for (size_t i = 0; i < COUNT_OF(fleet->owned); i++)
        free(fleet->owned[i]);
    free(fleet->listed_index);
    *fleet = (Fleet){0};
}

/* The factor is log-normal, with mean 1 and standard deviation `jitter`. */
static double jitter_factor(const Fleet *fleet, size_t job, int64_t number)
{
    const double jitter = of_job(fleet->jitter, job);
    if (jitter == 0)
        return 1;
    const double variance = log1p(square(jitter));
    const double z =
        random_normal(fleet->seed, STREAM_JITTER, job_listed_index(fleet, job), (uint64_t)number);
    return exp(sqrt(variance) * z - variance / 2);
}

Iteration job_iteration(const Fleet *fleet, size_t job, int64_t number)
{
    const double factor = jitter_factor(fleet, job, number), period = of_job(fleet->period, job);
    const double compute = of_job(fleet->duty, job) * period;
    const double whole = fleet->cycle > 0 ? of_job(fleet->unpadded_period, job) : period;
    return (Iteration){.compute = factor * compute, .comm = factor * (whole - compute)};
}

double fleet_order_floor(const Fleet *fleet)
{
    if (!fleet->weight.values)
        return sqrt(fleet->weight.shared);
    double sum = 0;
    for (size_t i = 0; i < fleet->count; i++)
        sum += square(of_job(fleet->weight, i));
    return sqrt(sum);
}

static double independent_std(const Fleet *fleet, PerJob weight, JobRange jobs)
{
    double variance = 0;
    for (size_t i = jobs.first; i < jobs.end; i++) {
        const double duty = of_job(fleet->duty, i);
        variance += square(of_job(weight, i)) * duty * (1 - duty);
    }
    return sqrt(variance);
}

double fleet_independent_std(const Fleet *fleet, JobRange jobs)
{
    return independent_std(fleet, fleet->weight, jobs);
}

double fleet_net_independent_std(const Fleet *fleet, JobRange jobs)
{
    return fleet->net_swing * independent_std(fleet, fleet->net_weight, jobs);
}

typedef struct {
    double duty, weight;
} Gate;

static int longest_first(const void *first, const void *second)
{
    const Gate *a = first, *b = second;
    return (a->duty < b->duty) - (a->duty > b->duty);
}

/* Two aligned gates are both open for the shorter of their duties. */
double fleet_aligned_std(const Fleet *fleet, JobRange jobs)
{
    const size_t count = jobs.end - jobs.first;
    Gate *gates = malloc((count + 1) * sizeof *gates);
    if (!gates)
        return NAN;
    for (size_t i = 0; i < count; i++)
        gates[i] = (Gate){.duty = of_job(fleet->duty, jobs.first + i),
                          .weight = of_job(fleet->weight, jobs.first + i)};
    if (fleet->duty.values)
        qsort(gates, count, sizeof *gates, longest_first);
    double longer = 0, mean = 0, mean_square = 0;
    for (const Gate *gate = gates; gate < gates + count; gate++) {
        mean += gate->weight * gate->duty;
        mean_square += gate->weight * gate->duty * (gate->weight + 2 * longer);
        longer += gate->weight;
    }
    free(gates);
    return sqrt(greater(mean_square - square(mean), 0));
}
