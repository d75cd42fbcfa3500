#include "fleet/fleet.h"

#include "base/random.h"
#include "fleet/rates.h"
#include "fleet/scatter.h"
#include "fleet/smoother.h"

#include <math.h>
#include <stdlib.h>

double *fleet_new_column(Fleet *fleet)
{
    double **place = fleet->owned;
    while (*place)
        place++;
    return *place = calloc(fleet->count, sizeof **place);
}

static bool draw_periods(Fleet *fleet, const FleetSettings *settings, Error *error)
{
    double *values = fleet_new_column(fleet);
    if (!values)
        return OUT_OF_MEMORY(error);
    for (size_t i = 0; i < fleet->count; i++)
        values[i] = settings->sampling == SAMPLING_RANDOM
                        ? random_uniform(fleet->seed, STREAM_RATE, i, 0)
                        : ((double)i + 0.5) / (double)fleet->count;
    rates_from_quantiles(settings, values, fleet->count);
    for (size_t i = 0; i < fleet->count; i++)
        values[i] = settings->period / (1 + values[i]);
    fleet->period.values = values;
    return true;
}

static bool weigh_jobs(Fleet *fleet, Error *error)
{
    const PerJob high = fleet->high, low = fleet->low;
    double *weights = fleet_new_column(fleet);
    if (!weights)
        return OUT_OF_MEMORY(error);
    fleet->base_power = fleet->swing = 0;
    for (size_t i = 0; i < fleet->count; i++) {
        weights[i] = of_job(high, i) - of_job(low, i);
        fleet->swing += weights[i];
        fleet->base_power += of_job(low, i);
    }
    for (size_t i = 0; i < fleet->count; i++)
        weights[i] /= fleet->swing;
    fleet->weight.values = weights;
    return true;
}

static bool describe_jobs(Fleet *fleet, const Settings *settings, const JobTable *job_table,
                          Error *error)
{
    const FleetSettings *given = &settings->fleet;
    const double jobs = (double)given->jobs;
    *fleet = (Fleet){
        .count = (size_t)given->jobs,
        .period.shared = given->period,
        .duty.shared = given->duty,
        .jitter.shared = given->jitter,
        .high.shared = given->compute_power,
        .low.shared = given->comm_power,
        .weight.shared = 1 / jobs,
        .background = settings->background.mean,
        .base_power = jobs * given->comm_power,
        .swing = jobs * (given->compute_power - given->comm_power),
        .mean_period = given->period,
        .seed = (uint64_t)settings->run.seed,
    };
    if (job_table) {
        fleet->period.values = job_table->columns[COLUMN_PERIOD];
        fleet->duty.values = job_table->columns[COLUMN_DUTY];
        fleet->jitter.values = job_table->columns[COLUMN_JITTER];
        fleet->high.values = job_table->columns[COLUMN_COMPUTE_POWER];
        fleet->low.values = job_table->columns[COLUMN_COMM_POWER];
    }
    const bool ok = (!fleet->high.values && !fleet->low.values) || weigh_jobs(fleet, error);
    fleet->base_power += fleet->background;
    fleet->drawn_swing = fleet->swing;
    fleet->draw = fleet->weight;
    return ok;
}

bool fleet_build(Fleet *fleet, const Settings *settings, const JobTable *job_table, Error *error)
{
    if (!describe_jobs(fleet, settings, job_table, error) ||
        (!job_table && !draw_periods(fleet, &settings->fleet, error)))
        return false;
    fleet->nominal = fleet->period;
    return (smooth_jobs(fleet, &settings->smoother) && scatter_jobs(fleet, &settings->scatter)) ||
           OUT_OF_MEMORY(error);
}

bool fleet_outline(Fleet *fleet, const Settings *settings, const JobTable *job_table, Error *error)
{
    if (job_table)
        return fleet_build(fleet, settings, job_table, error);
    return describe_jobs(fleet, settings, NULL, error) &&
           (settings->scatter.detune == 0 || detune_distribution(fleet, settings) ||
            OUT_OF_MEMORY(error));
}

void fleet_free(Fleet *fleet)
{
    for (size_t i = 0; i < COUNT_OF(fleet->owned); i++)
        free(fleet->owned[i]);
    free(fleet->origin);
    *fleet = (Fleet){0};
}

/* Log-normal, with mean 1 and standard deviation `jitter`. */
static double jitter_factor(const Fleet *fleet, size_t job, uint64_t number)
{
    const double jitter = of_job(fleet->jitter, job);
    if (jitter == 0)
        return 1;
    const double variance = log1p(square(jitter));
    const uint64_t first = fleet->phases ? (uint64_t)(int64_t)floor(fleet->phases[job]) : 0;
    const double z = random_normal(fleet->seed, STREAM_JITTER,
                                   fleet->origin ? fleet->origin[job] : job, first + number);
    return exp(sqrt(variance) * z - variance / 2);
}

Iteration job_iteration(const Fleet *fleet, size_t job, uint64_t number)
{
    const double factor = jitter_factor(fleet, job, number), period = of_job(fleet->period, job);
    const double compute = of_job(fleet->duty, job) * period;
    const double whole = fleet->cycle > 0 ? of_job(fleet->alone, job) : period;
    return (Iteration){factor * compute, factor * (whole - compute)};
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

double fleet_independent_std(const Fleet *fleet, JobRange jobs)
{
    double variance = 0;
    for (size_t i = jobs.first; i < jobs.end; i++) {
        const double duty = of_job(fleet->duty, i);
        variance += square(of_job(fleet->weight, i)) * duty * (1 - duty);
    }
    return sqrt(variance);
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
        gates[i] =
            (Gate){of_job(fleet->duty, jobs.first + i), of_job(fleet->weight, jobs.first + i)};
    if (fleet->duty.values)
        qsort(gates, count, sizeof *gates, longest_first);
    double longer = 0, mean = 0, mean_square = 0;
    for (const Gate *gate = gates; gate < gates + count; longer += gate++->weight) {
        mean += gate->weight * gate->duty;
        mean_square += gate->weight * gate->duty * (gate->weight + 2 * longer);
    }
    free(gates);
    return sqrt(greater(mean_square - square(mean), 0));
}
