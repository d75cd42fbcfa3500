#include "fleet/fleet.h"

#include "base/random.h"
#include "fleet/rates.h"

#include <math.h>
#include <stdlib.h>

static bool draw_periods(Fleet *fleet, const FleetSettings *settings, Error *error)
{
    double *values = fleet->owned[0] = malloc(fleet->count * sizeof *values);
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
    double *weights = fleet->owned[1] = calloc(fleet->count, sizeof *weights);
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

bool fleet_outline(Fleet *fleet, const Settings *settings, const Roster *roster, Error *error)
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
    return fleet_outline(fleet, settings, roster, error) &&
           (roster || draw_periods(fleet, &settings->fleet, error));
}

void fleet_free(Fleet *fleet)
{
    for (size_t i = 0; i < COUNT_OF(fleet->owned); i++)
        free(fleet->owned[i]);
    *fleet = (Fleet){0};
}

double iteration_length(const Fleet *fleet, size_t job, uint64_t iteration)
{
    const double jitter = of_job(fleet->jitter, job);
    if (jitter == 0)
        return of_job(fleet->period, job);
    /* A log-normal factor with mean 1 and standard deviation `jitter`. */
    const double variance = log1p(square(jitter));
    const double z = random_normal(fleet->seed, STREAM_JITTER, job, iteration);
    return of_job(fleet->period, job) * exp(sqrt(variance) * z - variance / 2);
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
