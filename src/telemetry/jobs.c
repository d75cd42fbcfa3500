#include "telemetry/jobs.h"

#include "telemetry/cycle_search.h"
#include "telemetry/grouping.h"
#include "telemetry/sum.h"

static size_t find_or_add_given(LoggedJobs *jobs, const MapRow *row)
{
    size_t index = 0;
    while (index < jobs->count &&
           !(jobs->items[index].is_given && strcmp(jobs->items[index].name, row->job) == 0))
        index++;
    LoggedJob *job = &jobs->items[index];
    if (index == jobs->count) {
        jobs->count++;
        *job = (LoggedJob){.gpus = NAN, .is_given = true};
        snprintf(job->name, sizeof job->name, "%s", row->job);
    }
    if (!isnan(row->gpus))
        job->gpus = row->gpus;
    return index;
}

/* Jobs come in the order of their first devices, and those not in the map take that one's name. */
static void list_jobs(LoggedJobs *jobs, LoggedDevices *devices, const JobMap *map,
                      DeviceGroup *groups)
{
    for (LoggedDevice *device = devices->items; device < devices->items + devices->count;
         device++) {
        const MapRow *row = job_map_find(map, device->name);
        DeviceGroup *group = device->job == NO_JOB ? NULL : &groups[device->job];
        if (group && group->job == NO_JOB) {
            group->job = jobs->count++;
            LoggedJob *job = &jobs->items[group->job];
            *job = (LoggedJob){.gpus = NAN, .cycle.period = group->period};
            snprintf(job->name, sizeof job->name, "%s", device->name);
        }
        if (row)
            device->job = find_or_add_given(jobs, row);
        else if (group)
            device->job = group->job;
        if (device->job != NO_JOB)
            jobs->items[device->job].device_count++;
    }
}

/* Gives each job its part of `jobs->members`, and each device the GPUs that it stands for. */
static bool list_members(LoggedJobs *jobs, LoggedDevices *devices, const JobMap *map, Error *error)
{
    LoggedDevice **next = jobs->members;
    for (LoggedJob *job = jobs->items; job < jobs->items + jobs->count; job++) {
        if (job->gpus < (double)job->device_count)
            return REFUSE(error, "%s: '%s' has %.0f GPUs, but %zu devices match it", map->path,
                          job->name, job->gpus, job->device_count);
        job->gpus = fmax(job->gpus, (double)job->device_count);
        next += job->device_count;
        job->devices = next;
    }
    for (size_t i = devices->count; i-- > 0;) {
        LoggedDevice *device = &devices->items[i];
        if (device->job == NO_JOB)
            continue;
        LoggedJob *job = &jobs->items[device->job];
        device->gpus = job->gpus / (double)job->device_count;
        *--job->devices = device;
    }
    return true;
}

static bool measure_job(LoggedJob *job, PeriodRange periods)
{
    /* The period of its devices is known, and their sum must not be read as another. */
    if (!job->is_given) {
        periods.min = 0.8 * job->cycle.period;
        periods.max = 1.2 * job->cycle.period;
    }
    if (!sum_like_devices(job->devices, job->device_count, &job->series) ||
        !find_cycle(&job->series, periods, &job->cycle))
        return false;
    if (!job->devices[0]->log->has_times)
        cycle_reject(&job->cycle, "%s", job->devices[0]->cycle.reason);
    return true;
}

/* False if memory is short. */
static bool assign_devices(LoggedJobs *jobs, LoggedDevices *devices, const JobMap *map,
                           PeriodRange periods, int threads)
{
    size_t unnamed = 0;
    for (size_t i = 0; i < devices->count; i++)
        if (devices->items[i].log->has_times && !job_map_find(map, devices->items[i].name))
            jobs->members[unnamed++] = &devices->items[i];
    DeviceGroup *groups = calloc(unnamed + 1, sizeof *groups);
    const bool ok = groups && group_devices(jobs->members, unnamed, periods, threads, groups);
    if (ok)
        list_jobs(jobs, devices, map, groups);
    free(groups);
    return ok;
}

bool jobs_find(LoggedJobs *jobs, LoggedDevices *devices, const JobMap *map, PeriodRange periods,
               int threads, Error *error)
{
    *jobs = (LoggedJobs){.items = calloc(devices->count, sizeof(LoggedJob)),
                         .members = devices_list(devices)};
    if (!jobs->items || !jobs->members || !assign_devices(jobs, devices, map, periods, threads))
        return OUT_OF_MEMORY(error);
    if (!list_members(jobs, devices, map, error))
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
    free(jobs->members);
}
