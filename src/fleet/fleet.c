#include "fleet/fleet.h"

#include "base/random.h"
#include "fleet/rates.h"
#include "fleet/scatter.h"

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

static bool weigh_jobs(Fleet *fleet, PerJob high, PerJob low, Error *error)
{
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

static bool describe_jobs(Fleet *fleet, const Settings *settings, const Roster *roster,
                          Error *error)
{
    const FleetSettings *given = &settings->fleet;
    const double jobs = (double)given->jobs;
    *fleet = (Fleet){
        .count = (size_t)given->jobs,
        .period.shared = given->period,
        .duty.shared = given->duty,
        .jitter.shared = given->jitter,
        .weight.shared = 1 / jobs,
        .base_power = jobs * given->comm_power,
        .swing = jobs * (given->compute_power - given->comm_power),
        .mean_period = given->period,
        .seed = (uint64_t)settings->run.seed,
    };
    if (!roster)
        return true;

    fleet->period.values = roster->columns[COLUMN_PERIOD];
    fleet->duty.values = roster->columns[COLUMN_DUTY];
    fleet->jitter.values = roster->columns[COLUMN_JITTER];
    const PerJob high = {roster->columns[COLUMN_COMPUTE_POWER], given->compute_power};
    const PerJob low = {roster->columns[COLUMN_COMM_POWER], given->comm_power};
    return (!high.values && !low.values) || weigh_jobs(fleet, high, low, error);
}

bool fleet_build(Fleet *fleet, const Settings *settings, const Roster *roster, Error *error)
{
    return describe_jobs(fleet, settings, roster, error) &&
           (roster || draw_periods(fleet, &settings->fleet, error)) &&
           (scatter_jobs(fleet, &settings->scatter) || OUT_OF_MEMORY(error));
}

bool fleet_outline(Fleet *fleet, const Settings *settings, const Roster *roster, Error *error)
{
    if (roster)
        return fleet_build(fleet, settings, roster, error);
    return describe_jobs(fleet, settings, NULL, error) &&
           (settings->scatter.detune == 0 || detune_distribution(fleet, settings) ||
            OUT_OF_MEMORY(error));
}

void fleet_free(Fleet *fleet)
{
    for (size_t i = 0; i < COUNT_OF(fleet->owned); i++)
        free(fleet->owned[i]);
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
    const double z = random_normal(fleet->seed, STREAM_JITTER, job, first + number);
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

double fleet_independent_std(const Fleet *fleet)
{
    double variance = 0;
    for (size_t i = 0; i < fleet->count; i++) {
        const double duty = of_job(fleet->duty, i);
        variance += square(of_job(fleet->weight, i)) * duty * (1 - duty);
    }
    return sqrt(variance);
}
