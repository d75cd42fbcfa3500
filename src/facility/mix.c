/* Batch and inference on shared GPUs, a minute at a time: our own small model of the effects that
   Majumder, Yu and Xie report (arXiv:2604.10769). */
#include "base/quantile.h"
#include "base/random.h"
#include "facility/batch.h"
#include "model/axes.h"
#include "signal/sliding_max.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_statistics_double.h>

#define MINUTE 60.0
#define SIZE_EXPONENT 1.5
#define MEDIAN_MINUTES 150.0
#define LENGTH_SPREAD 1.8
#define OVERLOADED_SHARE 0.2 /* of the batch work, left undone */

enum { MINUTES_A_DAY = 1440, MAX_MINUTES = 14 * MINUTES_A_DAY, RAMP_MINUTES = 15 };
enum { VARIABILITY, RAMP, UNSERVED, MEAN, UTILISATION, ARRIVED, SERVED, BACKLOG, POWER, VARIABLES };
enum { OVERLOADED = 1 << 0, IDLE = 1 << 1 };

static double measured_minutes(const Settings *settings)
{
    return floor_tolerant(settings->mix.duration / MINUTE);
}

static double minute_time(const Settings *settings, size_t index)
{
    (void)settings;
    return MINUTE * (double)index;
}

static const Axis mix_time_axis = {
    .name = "mix_time",
    .unit = "s",
    .long_name = "time",
    .set_by = (const char *const[]){"mix.duration", NULL},
    .length = measured_minutes,
    .value = minute_time,
};

static const Variable variables[VARIABLES] = {
    [VARIABILITY] = {"mix_variability", "1", "deviation of power over its mean", .headline = true},
    [RAMP] = {"mix_ramp", "1", "median 15-minute change over the mean", .headline = true},
    [UNSERVED] = {"mix_unserved", "1", "share of inference dropped", .headline = true},
    [MEAN] = {"mix_power_mean", "W", "mean power", .headline = true},
    [UTILISATION] = {"mix_utilisation", "1", "share of the GPUs busy", .headline = true},
    [ARRIVED] = {"mix_batch_arrived", "s", "GPU time of all batch jobs that arrived"},
    [SERVED] = {"mix_batch_served", "s", "GPU time that they were given"},
    [BACKLOG] = {"mix_batch_backlog", "s", "GPU time that they still need"},
    [POWER] = {"mix_power_series", "W", "power", {&mix_time_axis}, series_wanted},
};

static const char *const cautions[] = {
    "overloaded: over a fifth of the batch work is not done, so the queue grows or the run is "
    "short",
    "idle: no GPU was ever busy, so there is no mean to divide by",
    NULL,
};

typedef struct {
    const MixSettings *mix;
    uint64_t seed;
    int max_request;                   /* GPUs */
    double arrival_rate, next_arrival; /* in minutes */
    BatchScheduler batch;
    SlidingMax held;             /* the most GPUs that inference has had within mix.hold */
    double arrived, served;      /* GPU-minutes of batch, over the whole run */
    double asked, dropped, used; /* over the measured time */
} Cluster;

/* The mean of a whole number is the sum of its chances of exceeding 0, 1, 2 and so on. */
static double mean_gpu_minutes(int max_request)
{
    double gpus = 0, minutes = 1;
    for (int size = 1; size <= max_request; size++)
        gpus += pow(size, -SIZE_EXPONENT);
    for (int length = 1; length < MAX_MINUTES; length++)
        minutes += gsl_cdf_ugaussian_Q(log(length / MEDIAN_MINUTES) / LENGTH_SPREAD);
    return gpus * minutes;
}

enum { GAP_DRAW, SIZE_DRAW, LENGTH_DRAW };

static double time_to_arrival(const Cluster *cluster)
{
    return -log(random_uniform(cluster->seed, STREAM_BATCH, GAP_DRAW, cluster->batch.arrivals)) /
           cluster->arrival_rate;
}

static bool submit_arrivals(Cluster *cluster, int64_t minute)
{
    while (cluster->next_arrival < (double)minute + 1) {
        const uint64_t number = cluster->batch.arrivals;
        const double u = random_uniform(cluster->seed, STREAM_BATCH, SIZE_DRAW, number);
        const double z = random_normal(cluster->seed, STREAM_BATCH, LENGTH_DRAW, number);
        const double gpus = lesser(cluster->max_request, floor(pow(u, -1 / SIZE_EXPONENT)));
        const double minutes = lesser(MAX_MINUTES, ceil(MEDIAN_MINUTES * exp(LENGTH_SPREAD * z)));
        if (!batch_submit(&cluster->batch, (int)gpus, (int64_t)minutes))
            return false;
        cluster->arrived += gpus * minutes;
        cluster->next_arrival += time_to_arrival(cluster);
    }
    return true;
}

/* `power` is NULL during the transient. False if memory is short. */
static bool run_minute(Cluster *cluster, int64_t minute, double *power)
{
    const MixSettings *mix = cluster->mix;
    const double gpus = (double)mix->gpus, b = mix->burstiness;
    const double day =
        1 + mix->amplitude * sin(TWO_PI * (double)(minute % MINUTES_A_DAY) / MINUTES_A_DAY);
    const double burst =
        exp(b * random_normal(cluster->seed, STREAM_INFERENCE, 0, (uint64_t)minute) - b * b / 2);
    const double asked = mix->share * mix->load * gpus * day * burst;
    const double inference = lesser(asked, gpus);
    const int64_t allowed = mix->gpus - (int64_t)sliding_max_add(&cluster->held, ceil(inference));
    if (!submit_arrivals(cluster, minute) || !batch_schedule(&cluster->batch, minute, allowed))
        return false;
    const double busy = (double)cluster->batch.busy;
    cluster->served += busy;
    if (power) {
        cluster->asked += asked;
        cluster->dropped += asked - inference;
        cluster->used += inference + busy;
        *power = mix->inference_power * inference + mix->batch_power * busy;
    }
    return true;
}

/* Leaves the ramps in `power`. */
static void report(const Cluster *cluster, double *power, size_t count, double backlog,
                   ModelOutput *output)
{
    double **values = output->values;
    const double mean = gsl_stats_mean(power, 1, count);
    *values[MEAN] = mean;
    *values[VARIABILITY] = gsl_stats_sd_with_fixed_mean(power, 1, count, mean) / mean;
    for (size_t i = 0; values[POWER] && i < count; i++)
        values[POWER][i] = power[i];
    for (size_t i = 0; i + RAMP_MINUTES < count; i++)
        power[i] = fabs(power[i + RAMP_MINUTES] - power[i]);
    *values[RAMP] = quantile(power, count - RAMP_MINUTES, 0.5) / mean;
    *values[UNSERVED] = cluster->asked > 0 ? cluster->dropped / cluster->asked : 0;
    *values[UTILISATION] = cluster->used / (double)count / (double)cluster->mix->gpus;
    *values[ARRIVED] = MINUTE * cluster->arrived;
    *values[SERVED] = MINUTE * cluster->served;
    *values[BACKLOG] = MINUTE * backlog;
    output->cautions |= backlog > OVERLOADED_SHARE * cluster->arrived ? OVERLOADED : 0;
    output->cautions |= mean == 0 ? IDLE : 0;
}

static bool mix_solve(const Point *point, ContinuationState *continuation, const Context *context,
                      ModelOutput *output, Error *error)
{
    (void)continuation;
    const MixSettings *mix = &point->settings.mix;
    const int64_t first = (int64_t)floor_tolerant(mix->transient / MINUTE);
    const size_t count = (size_t)measured_minutes(&point->settings);
    const int64_t end = first + (int64_t)count;
    const size_t hold = max_size((size_t)floor_tolerant(mix->hold / MINUTE), 1);
    Cluster cluster = {.mix = mix, .seed = (uint64_t)point->settings.run.seed};
    cluster.max_request = (int)lesser(MAX_REQUEST_GPUS, (double)mix->gpus);
    cluster.arrival_rate =
        (1 - mix->share) * mix->load * (double)mix->gpus / mean_gpu_minutes(cluster.max_request);
    cluster.next_arrival = time_to_arrival(&cluster);
    double *power = calloc(count, sizeof *power);
    bool ok = true;
    if (!power || !sliding_max_init(&cluster.held, hold))
        ok = OUT_OF_MEMORY(error);
    for (int64_t minute = 0; ok && minute < end; minute++) {
        if (!run_minute(&cluster, minute, minute < first ? NULL : &power[minute - first]))
            ok = OUT_OF_MEMORY(error);
        else if (minute % 256 == 0)
            ok = context_proceed(context, (double)minute / (double)end, error);
    }
    if (ok)
        report(&cluster, power, count, batch_backlog(&cluster.batch, end), output);
    batch_free(&cluster.batch);
    free(cluster.held.ring);
    free(power);
    return ok;
}

static Cost mix_cost(const Point *point)
{
    const MixSettings *mix = &point->settings.mix;
    const double minutes = (mix->transient + mix->duration) / MINUTE, gpus = (double)mix->gpus;
    const double requests = minutes * (1 - mix->share) * mix->load * gpus / 1600;
    const double queued = requests * greater(1 - 0.85 / mix->load, 0);
    return (Cost){.seconds = minutes * (100e-9 + 0.4e-9 * gpus * mix->share) + 400e-9 * requests,
                  .bytes = 8 * minutes + 32 * mix->hold / MINUTE + 120 * (gpus + queued)};
}

const Model mix_model = {
    .name = "mix",
    .revision = 1,
    .variables = variables,
    .variable_count = VARIABLES,
    .cautions = cautions,
    .cost = mix_cost,
    .solve = mix_solve,
};
