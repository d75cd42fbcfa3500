#include "report/analysis_fleet.h"

#include "report/csv.h"

static double phase_then(const LoggedJob *job, double time)
{
    return fmod(cycle_phase(&job->cycle, time, &(size_t){0}).cycles, 1);
}

/* Late in the log, with a phase for every job; NaN if there is no such time. */
static double last_common_time(const LogAnalysis *analysis)
{
    const LoggedJob *jobs = analysis->jobs.items;
    const FleetOrder *order = &analysis->order;
    for (size_t back = 1; back <= order->time_count; back += 1 + back / 8) {
        const double time = order->times[order->time_count - back];
        bool is_common = true;
        for (size_t i = 0; is_common && i < analysis->jobs.count; i++)
            is_common = !has_cycle(&jobs[i].cycle) || !isnan(phase_then(&jobs[i], time));
        if (is_common)
            return time;
    }
    return NAN;
}

static void write_jobs(const LogAnalysis *analysis, FILE *stream)
{
    const double time = last_common_time(analysis);
    const LoggedJob *jobs = analysis->jobs.items;
    double steady = 0;
    for (size_t i = 0; i < analysis->devices.count; i++) {
        const Device *device = &analysis->devices.items[i];
        if (device->job == NO_JOB || !has_cycle(&jobs[device->job].cycle))
            steady += device->gpus * device->mean_power;
    }
    if (steady > 0)
        fprintf(stream, "# What has no cycle is left out. For it set background.power: %s\n",
                format_value(steady, "W").text);
    fprintf(stream, "period,duty,compute_power,comm_power,jitter,%sname\n",
            isnan(time) ? "" : "phase,");
    for (const LoggedJob *job = jobs; job < jobs + analysis->jobs.count; job++) {
        const Cycle *cycle = &job->cycle;
        if (!has_cycle(cycle))
            continue;
        fprintf(stream, "%.7g,%.4f,%.7g,%.7g,%.5f,", cycle->period, cycle->duty, cycle->high,
                cycle->low, cycle->jitter);
        if (!isnan(time))
            fprintf(stream, "%.4f,", phase_then(job, time));
        write_csv_text(stream, job->name);
        fputc('\n', stream);
    }
}

char *analysis_as_fleet(const LogAnalysis *analysis, Error *error)
{
    if (analysis->jobs.cycling == 0) {
        error_set(error, FAULT_INPUT, "there is no fleet to write, as no job has a cycle; %s: %s",
                  analysis->devices.items->name, analysis->devices.items->cycle.reason);
        return NULL;
    }
    char *text = NULL;
    size_t length;
    FILE *stream = open_memstream(&text, &length);
    if (stream) {
        write_jobs(analysis, stream);
        if (fclose(stream) == 0)
            return text;
    }
    free(text);
    (void)OUT_OF_MEMORY(error);
    return NULL;
}
