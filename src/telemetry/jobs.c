#include "telemetry/jobs.h"

#include "telemetry/cycle_search.h"

#include <complex.h>
#include <string.h>

/* How alike two devices must be to be taken for one job. */
#define MAX_DETUNING 0.02 /* of the period */
#define MAX_OFFSET 0.1    /* cycles */
#define MIN_LOCKING 0.95
#define MIN_OVERLAP 0.3 /* of the iterations */

static size_t start_before(const Cycle *cycle, double time)
{
    size_t low = 0, high = cycle->start_count;
    while (high - low > 1) {
        const size_t middle = (low + high) / 2;
        if (cycle->starts[middle].time <= time)
            low = middle;
        else
            high = middle;
    }
    return low;
}

/* The devices of one job start together, give or take their clocks. */
static bool share_a_cycle(const Cycle *a, const Cycle *b)
{
    enum { TRIES = 128 };
    if (!(fabs(a->period / b->period - 1) < MAX_DETUNING))
        return false;
    double complex sum = 0;
    double seen = 0, tried = 0;
    for (size_t i = 0; i < a->start_count; i += a->start_count / TRIES + 1) {
        size_t cursor = start_before(b, a->starts[i].time);
        const double phase = cycle_phase(b, a->starts[i].time, &cursor).cycles;
        sum += isnan(phase) ? 0 : cexp(I * TWO_PI * phase);
        seen += !isnan(phase);
        tried++;
        if (seen >= 8 && creal(sum) < 0.2 * seen)
            return false; /* they are clearly apart already */
    }
    const double timing = TWO_PI * greater(a->resolution, b->resolution) / a->period;
    return seen >= MIN_OVERLAP * tried &&
           cabs(sum) > MIN_LOCKING * exp(-square(timing) / 12) * seen &&
           fabs(carg(sum)) < MAX_OFFSET * TWO_PI + timing / 2;
}

static size_t find_or_add_job(LoggedJobs *jobs, const Device *device, const MapRow *row)
{
    for (size_t i = 0; i < jobs->count; i++) {
        const LoggedJob *job = &jobs->items[i];
        if (row && job->is_given && strcmp(job->name, row->job) == 0)
            return i;
        if (!row && !job->is_given && share_a_cycle(&device->cycle, &job->first_device->cycle))
            return i;
    }
    LoggedJob *job = &jobs->items[jobs->count];
    *job = (LoggedJob){.first_device = device, .gpus = NAN, .is_given = row != NULL};
    snprintf(job->name, sizeof job->name, "%s", row ? row->job : device->name);
    return jobs->count++;
}

static bool group_devices(LoggedJobs *jobs, Devices *devices, const JobMap *map, Error *error)
{
    *jobs = (LoggedJobs){.items = calloc(devices->count, sizeof(LoggedJob))};
    if (!jobs->items)
        return OUT_OF_MEMORY(error);
    for (Device *device = devices->items; device < devices->items + devices->count; device++) {
        const MapRow *row = job_map_find(map, device->name);
        if (!row && !has_cycle(&device->cycle))
            continue;
        device->job = find_or_add_job(jobs, device, row);
        jobs->items[device->job].devices++;
        if (row && !isnan(row->gpus))
            jobs->items[device->job].gpus = row->gpus;
    }
    for (LoggedJob *job = jobs->items; job < jobs->items + jobs->count; job++) {
        if (job->gpus < (double)job->devices)
            return REFUSE(error, "%s: '%s' has %.0f GPUs, but %zu devices match it", map->path,
                          job->name, job->gpus, job->devices);
        job->gpus = fmax(job->gpus, (double)job->devices);
    }
    for (Device *device = devices->items; device < devices->items + devices->count; device++)
        if (device->job != NO_JOB)
            device->gpus = jobs->items[device->job].gpus / (double)jobs->items[device->job].devices;
    return true;
}

/* The sum is at the times of the first device. Those missing there count as the others' mean. */
static bool sum_devices(LoggedJob *job)
{
    const Series *first = &job->first_device->series;
    Knot *sum = malloc(first->count * sizeof *sum);
    job->series = *first;
    job->series.samples = sum;
    if (!sum)
        return false;
    float *others = calloc(first->count, sizeof *others);
    if (!others)
        return false;
    memcpy(sum, first->samples, first->count * sizeof *sum);
    const Device *device = job->first_device;
    for (size_t k = 1; k < job->devices; k++) {
        device++;
        while (device->job != job->first_device->job)
            device++;
        for (size_t i = 0, cursor = 0; i < first->count; i++) {
            const double power = series_at(&device->series, sum[i].x, &cursor);
            sum[i].y += isnan(power) ? 0 : power;
            others[i] += isnan(power) ? 0.0F : 1.0F;
        }
    }
    for (size_t i = 0; i < first->count; i++)
        sum[i].y *= job->gpus / (1 + others[i]);
    free(others);
    return true;
}

static bool measure_job(LoggedJob *job, PeriodRange periods)
{
    const Cycle *own = &job->first_device->cycle;
    /* Its devices' period is known, and the sum must not be read as another. */
    if (!job->is_given)
        periods = (PeriodRange){.min = 0.8 * own->period, .max = 1.2 * own->period};
    if (!sum_devices(job) || !find_cycle(&job->series, periods, &job->cycle))
        return false;
    if (!job->first_device->log->has_times)
        cycle_reject(&job->cycle, "%s", own->reason);
    return true;
}

bool jobs_find(LoggedJobs *jobs, Devices *devices, const JobMap *map, PeriodRange periods,
               int threads, Error *error)
{
    if (!group_devices(jobs, devices, map, error))
        return false;
    bool ok = true;
#pragma omp parallel for schedule(dynamic) num_threads(threads) reduction(&& : ok)
    for (size_t i = 0; i < jobs->count; i++)
        ok &= measure_job(&jobs->items[i], periods);
    if (!ok)
        return OUT_OF_MEMORY(error);
    for (size_t i = 0; i < jobs->count; i++)
        jobs->cycling += has_cycle(&jobs->items[i].cycle);
    return true;
}

void jobs_free(LoggedJobs *jobs)
{
    for (size_t i = 0; i < jobs->count; i++) {
        free(jobs->items[i].series.samples);
        free(jobs->items[i].cycle.starts);
    }
    free(jobs->items);
}
