#include "fleet/build.h"

#include "base/random.h"
#include "fleet/job_waveforms.h"
#include "fleet/ramps.h"
#include "fleet/rates.h"
#include "fleet/scatter.h"
#include "fleet/schedule.h"

static bool draw_periods(Fleet *fleet, const FleetSettings *settings)
{
    double *values = fleet_new_column(fleet);
    if (!values)
        return false;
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

static bool weigh_jobs(Fleet *fleet)
{
    double *weights = fleet_new_column(fleet);
    if (!weights)
        return false;
    fleet->base_power = fleet->swing = 0;
    for (size_t i = 0; i < fleet->count; i++) {
        weights[i] = of_job(fleet->compute_power, i) - of_job(fleet->comm_power, i);
        fleet->swing += weights[i];
        fleet->base_power += of_job(fleet->comm_power, i);
    }
    for (size_t i = 0; i < fleet->count; i++)
        weights[i] /= fleet->swing;
    fleet->weight.values = weights;
    return true;
}

static bool describe_jobs(Fleet *fleet, const Settings *settings, const JobTable *table)
{
    const FleetSettings *given = &settings->fleet;
    const double jobs = (double)given->jobs;
    *fleet = (Fleet){
        .count = (size_t)given->jobs,
        .period.shared = given->period,
        .duty.shared = given->duty,
        .jitter.shared = given->jitter,
        .compute_power.shared = given->compute_power,
        .comm_power.shared = given->comm_power,
        .weight.shared = 1 / jobs,
        .background = settings->background.mean,
        .base_power = jobs * given->comm_power,
        .swing = jobs * (given->compute_power - given->comm_power),
        .mean_period = given->period,
        .seed = (uint64_t)settings->run.seed,
    };
    if (table) {
        fleet->period.values = table->columns[COLUMN_PERIOD];
        fleet->duty.values = table->columns[COLUMN_DUTY];
        fleet->jitter.values = table->columns[COLUMN_JITTER];
        fleet->compute_power.values = table->columns[COLUMN_COMPUTE_POWER];
        fleet->comm_power.values = table->columns[COLUMN_COMM_POWER];
    }
    if ((fleet->compute_power.values || fleet->comm_power.values) && !weigh_jobs(fleet))
        return false;
    fleet->base_power += fleet->background;
    fleet->net_swing = fleet->swing;
    fleet->net_weight = fleet->weight;
    return true;
}

bool fleet_build(Fleet *fleet, const Settings *settings, const JobTable *table, Error *error)
{
    if (!describe_jobs(fleet, settings, table) ||
        (!table && !draw_periods(fleet, &settings->fleet)))
        return OUT_OF_MEMORY(error);
    if (!assign_waveforms(fleet, settings, table, error))
        return false;
    fleet->nominal_period = fleet->period;
    if (!smooth_jobs(fleet, &settings->smoother))
        return OUT_OF_MEMORY(error);
    if (!ramp_jobs(fleet, settings, table != NULL, error))
        return false;
    if (!scatter_jobs(fleet, &settings->scatter))
        return OUT_OF_MEMORY(error);
    schedule_jobs(fleet, settings, table);
    return true;
}

bool fleet_build_continuum(Fleet *fleet, const Settings *settings, const JobTable *table,
                           Error *error)
{
    if (table)
        return fleet_build(fleet, settings, table, error);
    describe_jobs(fleet, settings, NULL);
    if (!assign_waveforms(fleet, settings, NULL, error))
        return false;
    if (settings->scatter.detune > 0 && !detune_distribution(fleet, settings))
        return OUT_OF_MEMORY(error);
    return true;
}
