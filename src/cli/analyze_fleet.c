#include "cli/analyze_report.h"
#include "report/csv.h"

#include <stdlib.h>

static double phase_then(const Job *job, double time)
{
    return fmod(phase_at(&job->cycle, time, &(size_t){0}).cycles, 1);
}

/* Late in the log, with a phase for every job; NaN if there is no such time. */
static double last_common_time(const Analysis *analysis)
{
    const Ticking times = analysis->fleet.order_times;
    for (size_t back = 1; back <= times.count; back += 1 + back / 8) {
        const double time = tick_time(times, times.count - back);
        bool is_common = true;
        for (size_t i = 0; is_common && i < analysis->job_count; i++)
            is_common = isnan(analysis->jobs[i].cycle.period) ||
                        !isnan(phase_then(&analysis->jobs[i], time));
        if (is_common)
            return time;
    }
    return NAN;
}

static void write_jobs(const Analysis *analysis, FILE *stream)
{
    const double time = last_common_time(analysis);
    double steady = 0;
    for (size_t i = 0; i < analysis->devices.count; i++) {
        const size_t job = analysis->readings[i].job;
        if (job == NO_JOB || isnan(analysis->jobs[job].cycle.period))
            steady += device_scale(analysis, i) * analysis->readings[i].mean_power;
    }
    if (steady > 0)
        fprintf(stream, "# What has no cycle is left out. For it set background.power: %s\n",
                format_value(steady, "W").text);
    fprintf(stream, "period,duty,compute_power,comm_power,jitter,%sname\n",
            isnan(time) ? "" : "phase,");
    for (const Job *job = analysis->jobs; job < analysis->jobs + analysis->job_count; job++) {
        const Cycle *cycle = &job->cycle;
        if (isnan(cycle->period))
            continue;
        fprintf(stream, "%.7g,%.4f,%.7g,%.7g,%.5f,", cycle->period, cycle->duty, cycle->high,
                cycle->low, cycle->jitter);
        if (!isnan(time))
            fprintf(stream, "%.4f,", phase_then(job, time));
        write_csv_text(stream, job->name);
        fputc('\n', stream);
    }
}

char *analysis_as_fleet(const Analysis *analysis, Error *error)
{
    if (analysis->cycling_jobs == 0) {
        error_set(error, FAULT_INPUT, "there is no fleet to write, as no job has a cycle; %s: %s",
                  analysis->devices.items->name, analysis->readings->cycle.reason);
        return NULL;
    }
    char *text = NULL;
    size_t length;
    FILE *stream = open_memstream(&text, &length);
    if (stream)
        write_jobs(analysis, stream);
    if (stream && fclose(stream) == 0)
        return text;
    free(text);
    (void)OUT_OF_MEMORY(error);
    return NULL;
}
