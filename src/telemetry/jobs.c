/* Groups devices into jobs, by the user's map or else by the cycles that they share. */
#include "telemetry/analysis.h"

#include <complex.h>
#include <stdlib.h>
#include <string.h>

static size_t beat_before(const Cycle *cycle, double time)
{
    size_t low = 0, high = cycle->beat_count;
    while (high - low > 1) {
        const size_t middle = (low + high) / 2;
        *(cycle->beats[middle].time <= time ? &low : &high) = middle;
    }
    return low;
}

/* The devices of one job start together, give or take their clocks. */
static bool share_a_cycle(const Cycle *a, const Cycle *b)
{
    enum { TRIES = 128 };
    if (!(fabs(a->period / b->period - 1) < 0.02))
        return false;
    double complex sum = 0;
    double seen = 0, tried = 0;
    for (size_t i = 0; i < a->beat_count; i += a->beat_count / TRIES + 1) {
        size_t cursor = beat_before(b, a->beats[i].time);
        const double phase = phase_at(b, a->beats[i].time, &cursor).cycles;
        sum += isnan(phase) ? 0 : cexp(I * TWO_PI * phase);
        seen += !isnan(phase);
        tried++;
        if (seen >= 8 && creal(sum) < 0.2 * seen)
            return false;
    }
    const double timing = TWO_PI * greater(a->resolution, b->resolution) / a->period;
    return seen >= 0.3 * tried && cabs(sum) > 0.95 * exp(-square(timing) / 12) * seen &&
           fabs(carg(sum)) < 0.1 * TWO_PI + timing / 2;
}

static size_t job_for(Analysis *analysis, size_t device, const MapRow *row)
{
    const Cycle *cycle = &analysis->readings[device].cycle;
    if (!row && isnan(cycle->period))
        return NO_JOB;
    for (size_t i = 0; i < analysis->job_count; i++) {
        const Job *job = &analysis->jobs[i];
        if (row ? job->is_given && strcmp(job->name, row->job) == 0
                : !job->is_given &&
                      share_a_cycle(cycle, &analysis->readings[job->first_device].cycle))
            return i;
    }
    Job *job = &analysis->jobs[analysis->job_count];
    *job = (Job){.first_device = device, .gpus = NAN, .is_given = row != NULL};
    snprintf(job->name, sizeof job->name, "%s",
             row ? row->job : analysis->devices.items[device].name);
    return analysis->job_count++;
}

/* At the times of its first device. Those that are missing there count as the others' mean. */
static bool sum_devices(const Analysis *analysis, size_t index)
{
    Job *job = &analysis->jobs[index];
    const Series *first = &analysis->devices.items[job->first_device].series;
    job->series = *first;
    Knot *sum = job->series.samples = malloc(first->count * sizeof *sum);
    float *present = calloc(first->count, sizeof *present);
    const bool ok = sum && present;
    if (ok)
        memcpy(sum, first->samples, first->count * sizeof *sum);
    for (size_t k = job->first_device + 1, left = job->devices - 1; ok && left > 0; k++) {
        if (analysis->readings[k].job != index)
            continue;
        left--;
        for (size_t i = 0, cursor = 0; i < first->count; i++) {
            const double power = series_at(&analysis->devices.items[k].series, sum[i].x, &cursor);
            sum[i].y += isnan(power) ? 0 : power;
            present[i] += isnan(power) ? 0.0F : 1.0F;
        }
    }
    for (size_t i = 0; ok && i < first->count; i++)
        sum[i].y *= job->gpus / (1 + present[i]);
    free(present);
    return ok;
}

static bool measure_job(const Analysis *analysis, size_t index, PeriodRange periods)
{
    Job *job = &analysis->jobs[index];
    const Cycle *own = &analysis->readings[job->first_device].cycle;
    /* Its devices' period is known, and the sum must not be read as another. */
    if (!job->is_given)
        periods = (PeriodRange){0.8 * own->period, 1.2 * own->period};
    if (!sum_devices(analysis, index) || !find_cycle(&job->series, periods, &job->cycle))
        return false;
    if (!analysis->logs[analysis->devices.items[job->first_device].log].has_times)
        reject_cycle(&job->cycle, "%s", own->reason);
    return true;
}

bool form_jobs(Analysis *analysis, const JobMap *map, const Inquiry *inquiry, Error *error)
{
    analysis->jobs = calloc(analysis->devices.count, sizeof(Job));
    if (!analysis->jobs)
        return OUT_OF_MEMORY(error);
    for (size_t i = 0; i < analysis->devices.count; i++) {
        const MapRow *row = job_map_find(map, analysis->devices.items[i].name);
        const size_t job = analysis->readings[i].job = job_for(analysis, i, row);
        if (job != NO_JOB)
            analysis->jobs[job].devices++;
        if (job != NO_JOB && row && !isnan(row->gpus))
            analysis->jobs[job].gpus = row->gpus;
    }
    for (Job *job = analysis->jobs; job < analysis->jobs + analysis->job_count; job++) {
        if (job->gpus < (double)job->devices)
            return REFUSE(error, "%s: '%s' has %.0f GPUs, but %zu devices match it",
                          inquiry->map_path, job->name, job->gpus, job->devices);
        job->gpus = fmax(job->gpus, (double)job->devices);
    }
    bool ok = true;
#pragma omp parallel for schedule(dynamic) num_threads(inquiry->threads) reduction(&& : ok)
    for (size_t i = 0; i < analysis->job_count; i++)
        ok = measure_job(analysis, i, inquiry->periods) && ok;
    for (size_t i = 0; i < analysis->job_count; i++)
        analysis->cycling_jobs += isnan(analysis->jobs[i].cycle.period) ? 0 : 1;
    return ok || OUT_OF_MEMORY(error);
}
