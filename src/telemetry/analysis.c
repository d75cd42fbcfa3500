#include "telemetry/analysis.h"

#include "telemetry/cycle_search.h"
#include "telemetry/log_files.h"
#include "telemetry/quality_warnings.h"

enum { MAX_PAIRED_JOBS = 128 };

static double clock_offset(const JobMap *map, const LoggedDevice *device)
{
    const MapRow *row = job_map_find(map, device->name);
    return row ? row->offset : 0;
}

/* Makes times count from the first reading, which keeps their digits, and returns its time. */
static double align_clocks(LoggedDevices *devices, const JobMap *map)
{
    LoggedDevice *end = devices->items + devices->count;
    double origin = INFINITY;
    for (const LoggedDevice *device = devices->items; device < end; device++)
        origin = lesser(origin, device->series.samples->x + clock_offset(map, device));
    for (LoggedDevice *device = devices->items; device < end; device++) {
        const double zero = origin - clock_offset(map, device);
        for (size_t i = 0; i < device->series.count; i++)
            device->series.samples[i].x -= zero;
    }
    return origin;
}

static bool measure_device(LoggedDevice *device, PeriodRange periods)
{
    Cycle *cycle = &device->cycle;
    device->mean_power = series_mean(&device->series);
    if (!find_cycle(&device->series, periods, cycle))
        return false;
    if (!device->log->has_times && has_cycle(cycle))
        cycle_reject(
            cycle, "it repeats every %.3g samples, but their interval is unknown; give --interval",
            cycle->period);
    else if (!device->log->has_times)
        cycle_reject(cycle, "none is seen, at an unknown interval; give --interval");
    return true;
}

/* A stage that was cancelled has left some of its work undone. */
static bool check_stage(bool had_memory, const AnalysisOptions *options, Error *error)
{
    if (is_cancelled(options->cancel))
        return CANCELLED(error);
    return had_memory || OUT_OF_MEMORY(error);
}

static bool find_jobs(LogAnalysis *analysis, JobMap *map, const AnalysisOptions *options,
                      Error *error)
{
    if (options->map_path && !job_map_read(map, options->map_path, &analysis->devices, error))
        return false;
    analysis->origin = align_clocks(&analysis->devices, map);
    bool ok = true;
#pragma omp parallel for schedule(dynamic) num_threads(options->threads) reduction(&& : ok)
    for (size_t i = 0; i < analysis->devices.count; i++)
        if (!is_cancelled(options->cancel))
            ok &= measure_device(&analysis->devices.items[i], options->periods);
    if (!check_stage(ok, options, error))
        return false;
    return jobs_find(&analysis->jobs, &analysis->devices, map, options->periods, options->threads,
                     error);
}

static bool is_among_largest(const LoggedJobs *jobs, size_t index)
{
    const double swing = cycle_swing(&jobs->items[index].cycle);
    size_t larger = 0;
    for (size_t i = 0; i < jobs->count && larger < MAX_PAIRED_JOBS; i++) {
        const double other = cycle_swing(&jobs->items[i].cycle);
        larger += other > swing || (i < index && other == swing);
    }
    return swing > 0 && larger < MAX_PAIRED_JOBS;
}

/* False if memory is short. */
static bool test_pairs(LogAnalysis *analysis, const AnalysisOptions *options)
{
    const LoggedJob *jobs = analysis->jobs.items;
    size_t chosen[MAX_PAIRED_JOBS], count = 0;
    for (size_t i = 0; i < analysis->jobs.count; i++)
        if (is_among_largest(&analysis->jobs, i))
            chosen[count++] = i;
    if (analysis->jobs.cycling > count)
        warnings_add(&analysis->warnings, "only the %d jobs that swing most are tested in pairs",
                     MAX_PAIRED_JOBS);
    JobPair *pairs = calloc(count * count / 2 + 1, sizeof *pairs);
    if (!pairs)
        return false;
    analysis->pairs = pairs;
    for (size_t i = 0; i < count; i++)
        for (size_t k = i + 1; k < count; k++)
            pairs[analysis->pair_count++] =
                (JobPair){.first = chosen[i],
                          .second = chosen[k],
                          .are_named = jobs[chosen[i]].is_given && jobs[chosen[k]].is_given};
    bool ok = true;
#pragma omp parallel for schedule(dynamic) num_threads(options->threads) reduction(&& : ok)
    for (size_t i = 0; i < analysis->pair_count; i++)
        if (!is_cancelled(options->cancel))
            ok &= test_pair(&jobs[pairs[i].first].cycle, &jobs[pairs[i].second].cycle, &pairs[i]);
    size_t untested = 0;
    for (size_t i = 0; i < analysis->pair_count; i++)
        untested += pairs[i].may_be_one_job;
    if (untested > 0)
        warnings_add(&analysis->warnings,
                     "jobs that keep step may be one job, whose stages or clocks differ; to test "
                     "them for coupling, name them with --jobs");
    return ok;
}

bool analyze(LogAnalysis *analysis, const AnalysisOptions *options, Error *error)
{
    *analysis = (LogAnalysis){.logs = calloc(options->path_count, sizeof(LogSummary)),
                              .log_count = options->path_count,
                              .fits.wanted = options->stages,
                              .minutes.percentile = options->percentile};
    if (!analysis->logs)
        return OUT_OF_MEMORY(error);
    LoggedDevices *devices = &analysis->devices;
    TotalPower *power = &analysis->power;
    if (!read_logs(options->paths, options->path_count, &options->overrides, analysis->logs,
                   devices, &analysis->warnings, error))
        return false;
    JobMap map = {0};
    const bool ok = find_jobs(analysis, &map, options, error);
    free(map.rows);
    if (!ok || !measure_total_power(power, devices, &analysis->jobs, options->scenario, error))
        return false;
    if (power->has_times && !measure_minutes(&analysis->minutes, devices, analysis->origin))
        return OUT_OF_MEMORY(error);
    if (!check_stage(measure_order(&analysis->order, &analysis->jobs, power), options, error) ||
        !check_stage(test_pairs(analysis, options), options, error) ||
        !check_stage(fit_jobs(&analysis->fits, &analysis->jobs, power, options->threads), options,
                     error))
        return false;
    add_quality_warnings(&analysis->warnings, devices, &analysis->jobs, power);
    job_fits_warn(&analysis->fits, &analysis->jobs, &analysis->warnings);
    return true;
}

void analysis_free(LogAnalysis *analysis)
{
    free(analysis->logs);
    devices_free(&analysis->devices);
    jobs_free(&analysis->jobs);
    job_fits_free(&analysis->fits);
    free(analysis->pairs);
    free(analysis->power.series.samples);
    free(analysis->power.spectrum.density);
    free(analysis->order.times);
    free(analysis->order.series);
    free(analysis->minutes.of_devices);
    free(analysis->minutes.total);
    warnings_free(&analysis->warnings);
}
