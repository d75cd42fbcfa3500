#include "fleet/scatter.h"

#include "base/random.h"
#include "fleet/rates.h"

/* The jobs that stand for a distribution lie evenly in the logit of the quantile, which resolves
   both tails. */
enum { QUADRATURE_JOBS = 400 };
#define LOGIT_REACH 12.0

/* Takes over the new periods, and shortens the duties so that computing takes as long as before. */
static bool pad_to(Fleet *fleet, const double *periods)
{
    double *duties = fleet_new_column(fleet);
    for (size_t i = 0; duties && i < fleet->count; i++)
        duties[i] = of_job(fleet->duty, i) * of_job(fleet->unpadded_period, i) / periods[i];
    fleet->period.values = periods;
    fleet->duty.values = duties;
    return duties != NULL;
}

typedef struct {
    double rate;
    size_t job;
} RankedJob;

static int fastest_first(const void *first, const void *second)
{
    const RankedJob *a = first, *b = second;
    if (a->rate != b->rate)
        return a->rate > b->rate ? -1 : 1;
    return a->job < b->job ? -1 : 1;
}

static bool detune(Fleet *fleet, double depth)
{
    double *periods = fleet_new_column(fleet);
    RankedJob *ranked = periods ? malloc(fleet->count * sizeof *ranked) : NULL;
    if (!ranked)
        return false;
    for (size_t i = 0; i < fleet->count; i++)
        ranked[i] = (RankedJob){.rate = 1 / of_job(fleet->unpadded_period, i), .job = i};
    qsort(ranked, fleet->count, sizeof *ranked, fastest_first);
    for (size_t k = 0; k < fleet->count; k++)
        periods[ranked[k].job] = of_job(fleet->unpadded_period, ranked[k].job) /
                                 (1 - depth * ((double)k + 0.5) / (double)fleet->count);
    free(ranked);
    return pad_to(fleet, periods);
}

static bool make_timetable(Fleet *fleet, const ScatterSettings *settings)
{
    double *periods = fleet_new_column(fleet), *slots = fleet_new_column(fleet);
    if (!periods || !slots)
        return false;
    for (size_t i = 0; i < fleet->count; i++)
        fleet->cycle =
            greater(fleet->cycle, (1 + settings->timetable) * of_job(fleet->unpadded_period, i));

    /* Each job has a stretch of the cycle as long as its weight, and starts in the middle of it. */
    double *order = periods, taken = 0;
    random_ranks(fleet->seed, STREAM_SLOT, order, fleet->count);
    for (size_t k = 0; k < fleet->count; k++) {
        const size_t job = (size_t)order[k];
        const double weight = of_job(fleet->weight, job);
        slots[job] = (taken + weight / 2) * fleet->cycle +
                     settings->clock_error * random_normal(fleet->seed, STREAM_CLOCK, job, 0);
        taken += weight;
    }
    for (size_t i = 0; i < fleet->count; i++)
        periods[i] = fleet->cycle;
    fleet->slot.values = slots;
    return pad_to(fleet, periods);
}

bool scatter_jobs(Fleet *fleet, const ScatterSettings *settings)
{
    fleet->unpadded_period = fleet->period;
    if (settings->detune > 0)
        return detune(fleet, settings->detune);
    if (isfinite(settings->timetable))
        return make_timetable(fleet, settings);
    return true;
}

bool detune_distribution(Fleet *fleet, const Settings *settings)
{
    fleet->count = QUADRATURE_JOBS;
    double *weights = fleet_new_column(fleet), *unpadded = fleet_new_column(fleet);
    double *periods = fleet_new_column(fleet), total = 0;
    if (!weights || !unpadded || !periods)
        return false;
    for (size_t i = 0; i < QUADRATURE_JOBS; i++) {
        const double quantile =
            1 / (1 + exp(LOGIT_REACH * (1 - (2 * (double)i + 1) / QUADRATURE_JOBS)));
        double offset = quantile;
        rates_from_quantiles(&settings->fleet, &offset, 1);
        unpadded[i] = settings->fleet.period / (1 + greater(offset, -0.999));
        periods[i] = unpadded[i] / (1 - settings->scatter.detune * (1 - quantile));
        weights[i] = quantile * (1 - quantile);
        total += weights[i];
    }
    for (size_t i = 0; i < QUADRATURE_JOBS; i++)
        weights[i] /= total;
    fleet->weight.values = fleet->net_weight.values = weights;
    fleet->unpadded_period.values = unpadded;
    return pad_to(fleet, periods);
}
