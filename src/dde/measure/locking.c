#include "dde/measure/locking.h"

#include "dde/measure/output_variables.h"

static bool awaits_lock(const ModelOutput *output)
{
    return output->values[DDE_LOCK_TIME] && !isfinite(*output->values[DDE_LOCK_TIME]);
}

double lock_timer_next_time(const LockTimer *timer, const Settings *settings,
                            const ModelOutput *output)
{
    if (!output->values[DDE_PHASE_SERIES] && !awaits_lock(output))
        return INFINITY;
    if ((double)timer->rows_taken >= time_axis.length(settings))
        return INFINITY;
    return time_axis.value(settings, timer->rows_taken);
}

static void record_phases(const Stepper *stepper, double *row)
{
    const Problem *problem = stepper->problem;
    for (JobBatch batch = {0}; next_batch(problem->tree, &batch);) {
        double x[ORDER_BATCH], iterations[ORDER_BATCH];
        stepper->method->read_phases(stepper, batch, x, iterations);
        for (size_t i = 0, job = batch.first; i < batch.count; i++, job++)
            row[job_listed_index(&problem->tree->fleet, job)] =
                iterations[i] + x[i] + floor(problem->initial->phases[job]);
    }
}

void lock_timer_take(LockTimer *timer, OrderParameters *order, ModelOutput *output)
{
    const Settings *settings = &order->stepper->problem->point->settings;
    const size_t row = timer->rows_taken++;
    if (output->values[DDE_PHASE_SERIES]) {
        const size_t width = output->lengths[DDE_PHASE_SERIES] / (size_t)time_axis.length(settings);
        record_phases(order->stepper, output->values[DDE_PHASE_SERIES] + row * width);
    }
    if (!awaits_lock(output))
        return;
    double r[MAX_HARMONICS], strongest = 0;
    order_parameters_sample(order, r, 0);
    for (size_t m = 0; m < order->harmonics; m++)
        strongest = greater(strongest, r[m]);
    const double level = greater(0.5, sqrt(order->floor)), now = time_axis.value(settings, row);
    double time = INFINITY;
    if (strongest >= level && row == 0)
        time = 0;
    else if (strongest >= level)
        time =
            now - (now - timer->last_time) * (strongest - level) / (strongest - timer->last_order);
    *output->values[DDE_LOCK_TIME] = time;
    timer->last_time = now;
    timer->last_order = strongest;
}

typedef struct {
    double rate, weight;
} RatedJob;

static int compare_rated_jobs(const void *a, const void *b)
{
    const RatedJob *x = a, *y = b;
    if (x->rate != y->rate)
        return x->rate > y->rate ? 1 : -1;
    return (x->weight > y->weight) - (x->weight < y->weight);
}

bool find_locked_jobs(const Fleet *fleet, const double *rates, double time, LockedJobs *locked)
{
    RatedJob *jobs = calloc(fleet->count, sizeof *jobs);
    if (!jobs)
        return false;
    /* A job that never runs is locked to nothing. */
    for (size_t i = 0; i < fleet->count; i++)
        jobs[i] = (RatedJob){rates[i], rates[i] > 0 ? of_job(fleet->weight, i) : 0};
    qsort(jobs, fleet->count, sizeof *jobs, compare_rated_jobs);
    *locked = (LockedJobs){0};
    double share = 0;
    for (size_t first = 0, last = 0; last < fleet->count; last++) {
        share += jobs[last].weight;
        while ((jobs[last].rate - jobs[first].rate) * time >= 0.5)
            share -= jobs[first++].weight;
        if (share > locked->share)
            *locked = (LockedJobs){lesser(share, 1), jobs[(first + last) / 2].rate};
    }
    free(jobs);
    return true;
}
