#include "telemetry/analysis.h"

#include "text/textfile.h"

#include <stdlib.h>

static bool read_map(JobMap *map, const char *path, const Devices *devices, Error *error)
{
    enum { MAX_BYTES = 16000000 };
    char *text = textfile_read(path, MAX_BYTES, error);
    const bool ok =
        text && job_map_parse(map, text, path, error) && job_map_check(map, devices, path, error);
    free(text);
    return ok;
}

/* Times then count from the first reading, which keeps their digits. */
static void set_clocks(Analysis *analysis, const JobMap *map)
{
    Device *devices = analysis->devices.items, *end = devices + analysis->devices.count;
    analysis->origin = INFINITY;
    for (const Device *device = devices; device < end; device++) {
        const MapRow *row = job_map_find(map, device->name);
        analysis->origin =
            lesser(analysis->origin, device->series.samples->x + (row ? row->offset : 0));
    }
    for (Device *device = devices; device < end; device++) {
        const MapRow *row = job_map_find(map, device->name);
        const double zero = analysis->origin - (row ? row->offset : 0);
        for (size_t i = 0; i < device->series.count; i++)
            device->series.samples[i].x -= zero;
    }
}

static void restate_reason(Cycle *cycle, const Series *series, bool has_times)
{
    if (!has_times && !isnan(cycle->period))
        reject_cycle(
            cycle, "it repeats every %.3g samples, but their interval is unknown; give --interval",
            cycle->period);
    else if (!has_times)
        reject_cycle(cycle, "none is seen, at an unknown interval; give --interval");
    else if (isnan(cycle->period) && series->interval > 1.5)
        reject_cycle(cycle, "readings %.2g s apart are too slow to show iterations",
                     series->interval);
}

static bool read_devices(Analysis *analysis, const Inquiry *inquiry)
{
    bool ok = (analysis->readings = calloc(analysis->devices.count, sizeof(Reading))) != NULL;
    const size_t count = ok ? analysis->devices.count : 0;
#pragma omp parallel for schedule(dynamic) num_threads(inquiry->threads) reduction(&& : ok)
    for (size_t i = 0; i < count; i++) {
        const Device *device = &analysis->devices.items[i];
        Reading *reading = &analysis->readings[i];
        reading->mean_power = series_mean(&device->series);
        reading->job = NO_JOB;
        ok = find_cycle(&device->series, inquiry->periods, &reading->cycle) && ok;
        restate_reason(&reading->cycle, &device->series, analysis->logs[device->log].has_times);
    }
    return ok;
}

static double swing_of(const Job *job)
{
    return isnan(job->cycle.period) ? 0 : job->cycle.high - job->cycle.low;
}

static bool is_among_largest(const Analysis *analysis, size_t index)
{
    const double swing = swing_of(&analysis->jobs[index]);
    size_t larger = 0;
    for (size_t i = 0; i < analysis->job_count && larger < MAX_PAIRED_JOBS; i++)
        larger += swing_of(&analysis->jobs[i]) > swing ||
                  (i < index && swing_of(&analysis->jobs[i]) == swing);
    return swing > 0 && larger < MAX_PAIRED_JOBS;
}

static bool test_pairs(Analysis *analysis, int threads)
{
    size_t chosen[MAX_PAIRED_JOBS], count = 0;
    for (size_t i = 0; i < analysis->job_count; i++)
        if (is_among_largest(analysis, i))
            chosen[count++] = i;
    if (analysis->cycling_jobs > count)
        warnings_add(&analysis->warnings, "only the %d jobs that swing most are tested in pairs",
                     MAX_PAIRED_JOBS);
    analysis->pairs = calloc(count * count / 2 + 1, sizeof(Pair));
    if (!analysis->pairs)
        return false;
    for (size_t i = 0; i < count; i++)
        for (size_t k = i + 1; k < count; k++)
            analysis->pairs[analysis->pair_count++] = (Pair){chosen[i], chosen[k]};
    bool ok = true;
#pragma omp parallel for schedule(dynamic) num_threads(threads) reduction(&& : ok)
    for (size_t i = 0; i < analysis->pair_count; i++) {
        Pair *pair = &analysis->pairs[i];
        ok = test_pair(&analysis->jobs[pair->first].cycle, &analysis->jobs[pair->second].cycle,
                       pair) &&
             ok;
    }
    return ok;
}

bool analyze(Analysis *analysis, const Inquiry *inquiry, Error *error)
{
    *analysis = (Analysis){.percentile = inquiry->percentile};
    JobMap map = {0};
    bool ok = read_logs(analysis, inquiry, error) &&
              (!inquiry->map_path || read_map(&map, inquiry->map_path, &analysis->devices, error));
    if (ok)
        set_clocks(analysis, &map);
    ok = ok && (read_devices(analysis, inquiry) || OUT_OF_MEMORY(error)) &&
         form_jobs(analysis, &map, inquiry, error) &&
         measure_power(analysis, inquiry->scenario, error) &&
         ((measure_order(analysis) && measure_minutes(analysis) &&
           test_pairs(analysis, inquiry->threads)) ||
          OUT_OF_MEMORY(error));
    if (ok)
        warn_of_readings(analysis);
    free(map.rows);
    return ok;
}

void analysis_free(Analysis *analysis)
{
    for (size_t i = 0; analysis->readings && i < analysis->devices.count; i++)
        free(analysis->readings[i].cycle.beats);
    for (size_t i = 0; i < analysis->job_count; i++) {
        free(analysis->jobs[i].series.samples);
        free(analysis->jobs[i].cycle.beats);
    }
    const Totality *fleet = &analysis->fleet;
    void *arrays[] = {
        analysis->logs,    analysis->readings, analysis->jobs, analysis->pairs,
        fleet->power,      fleet->density,     fleet->order,   fleet->device_percentiles,
        fleet->percentiles};
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        free(arrays[i]);
    devices_free(&analysis->devices);
    warnings_free(&analysis->warnings);
}
