#include "report/analysis_fleet.h"

#include "report/csv.h"

static double phase_then(const LoggedJob *job, double time)
{
    return cycle_phase(&job->cycle, time, &(size_t){0}).cycles;
}

/* From the start of the first stage. Its whole part counts the iterations since the last pause. */
static double fitted_phase(const LoggedJob *job, const JobFit *fit, double time)
{
    const FittedPauses *pauses = &fit->pauses;
    const double phase = lesser(phase_within(phase_then(job, time) - fit->stages.start), 0.9999);
    if (pauses->count == 0)
        return phase;
    const double period = job->cycle.period;
    const double every = fmax(pauses->iterations, floor((pauses->time - pauses->length) / period));
    double since = (time - pauses->last - pauses->length) / period;
    since -= since < 0 ? floor(since / (every + pauses->length / period)) *
                             (every + pauses->length / period)
                       : 0;
    return clamp(round(since - phase), 0, every - 1) + phase;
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

static void find_power_range(const FittedStages *stages, double *low, double *high)
{
    *low = INFINITY;
    *high = -INFINITY;
    for (size_t k = 0; k < stages->count; k++) {
        *low = lesser(*low, stages->powers[k]);
        *high = greater(*high, stages->powers[k]);
    }
}

/* The cells up to `levels`. */
static void write_stages(FILE *stream, const Cycle *cycle, const FittedStages *stages)
{
    double low, high;
    find_power_range(stages, &low, &high);
    fprintf(stream, "%.7g,%.7g,%.7g,%.5f,", cycle->period, high, low, cycle->jitter);
    for (size_t k = 0; k < stages->count; k++)
        fprintf(stream, "%.5f%c", stages->shares[k], k + 1 < stages->count ? ' ' : ',');
    for (size_t k = 0; k < stages->count; k++)
        fprintf(stream, "%.4f%c", (stages->powers[k] - low) / (high - low),
                k + 1 < stages->count ? ' ' : ',');
}

static void write_pauses(FILE *stream, const FittedPauses *pauses)
{
    if (pauses->count == 0)
        fputs(",,,", stream);
    else if (isnan(pauses->time))
        fprintf(stream, "%.0f,%.5g,%.7g,", pauses->iterations, pauses->length, pauses->power);
    else
        fprintf(stream, "%.7g s,%.5g,%.7g,", pauses->time, pauses->length, pauses->power);
}

static void write_jobs(const LogAnalysis *analysis, FILE *stream)
{
    const double time = last_common_time(analysis);
    const LoggedJob *jobs = analysis->jobs.items;
    double steady = 0;
    for (size_t i = 0; i < analysis->devices.count; i++) {
        const LoggedDevice *device = &analysis->devices.items[i];
        if (device->job == NO_JOB || !has_cycle(&jobs[device->job].cycle))
            steady += device->gpus * device->mean_power;
    }
    if (steady > 0)
        fprintf(stream, "# What has no cycle is left out. For it set background.power: %s\n",
                format_value(steady, "W").text);
    const JobFits *fits = &analysis->fits;
    bool has_pauses = false;
    for (size_t i = 0; i < fits->count; i++)
        has_pauses |= fits->items[i].pauses.count > 0;
    if (fits->wanted > 0)
        fputs("# A log does not show susceptibility. Without that column, a throttle slows the "
              "levels of 0.5 or more.\nperiod,compute_power,comm_power,jitter,shares,levels,",
              stream);
    else
        fputs("period,duty,compute_power,comm_power,jitter,", stream);
    fprintf(stream, "%s%sname\n", has_pauses ? "pause_every,pause_length,pause_power," : "",
            isnan(time) ? "" : "phase,");
    for (const LoggedJob *job = jobs; job < jobs + analysis->jobs.count; job++) {
        const Cycle *cycle = &job->cycle;
        const JobFit *fit = &fits->items[job - jobs];
        if (!has_cycle(cycle))
            continue;
        if (fits->wanted > 0)
            write_stages(stream, cycle, &fit->stages);
        else
            fprintf(stream, "%.7g,%.4f,%.7g,%.7g,%.5f,", cycle->period, cycle->duty, cycle->high,
                    cycle->low, cycle->jitter);
        if (has_pauses)
            write_pauses(stream, &fit->pauses);
        if (!isnan(time))
            fprintf(stream, "%.4f,", fitted_phase(job, fit, time));
        write_csv_text(stream, job->name);
        fputc('\n', stream);
    }
}

static size_t job_of_greatest_swing(const LoggedJobs *jobs)
{
    size_t best = 0;
    double most = -1;
    for (size_t i = 0; i < jobs->count; i++)
        if (has_cycle(&jobs->items[i].cycle) && cycle_swing(&jobs->items[i].cycle) > most) {
            most = cycle_swing(&jobs->items[i].cycle);
            best = i;
        }
    return best;
}

static void write_waveform_keys(FILE *stream, const FittedStages *stages, double low, double high)
{
    fputs("waveform:             # a log does not show susceptibility, so it has its default\n",
          stream);
    for (size_t k = 0; k < stages->count; k++)
        fprintf(stream, "%s%.5f", k > 0 ? ", " : "  shares: [", stages->shares[k]);
    for (size_t k = 0; k < stages->count; k++)
        fprintf(stream, "%s%.4f", k > 0 ? ", " : "]\n  levels: [",
                (stages->powers[k] - low) / (high - low));
    fputs("]\n", stream);
}

static void write_hall(const LogAnalysis *analysis, const HallSize *hall, FILE *stream)
{
    const size_t index = job_of_greatest_swing(&analysis->jobs);
    const Cycle *cycle = &analysis->jobs.items[index].cycle;
    const JobFit *fit = &analysis->fits.items[index];
    const bool has_stages = analysis->fits.wanted > 0;
    double low = cycle->low, high = cycle->high;
    if (has_stages)
        find_power_range(&fit->stages, &low, &high);
    const double scale = hall->power / (double)hall->jobs / high;
    fprintf(
        stream,
        "# A hall of %s, whose jobs are like the logged one with the greatest swing.\n"
        "# All of it swings as the logged devices do; add hosts and cooling as background.power.\n"
        "fleet:\n  jobs: %zu\n  period: %.7g s\n  compute_power: %.7g MW\n  comm_power: %.7g MW\n"
        "  jitter: %.5f\n  spread: 2%%          # of the jobs' rates: a guess, and not from the "
        "log\n",
        format_value(hall->power, "W").text, hall->jobs, cycle->period, scale * high / 1e6,
        scale * low / 1e6, cycle->jitter);
    if (has_stages)
        write_waveform_keys(stream, &fit->stages, low, high);
    else
        fprintf(stream, "  duty: %.4f\n", cycle->duty);
    const FittedPauses *pauses = &fit->pauses;
    if (pauses->count == 0)
        return;
    if (isnan(pauses->time))
        fprintf(stream, "pause:\n  every: %.0f\n", pauses->iterations);
    else
        fprintf(stream, "pause:\n  every: %.7g s\n", pauses->time);
    fprintf(stream, "  length: %.5g s\n  power: %.7g MW\n", pauses->length,
            scale * pauses->power / 1e6);
}

char *analysis_as_fleet(const LogAnalysis *analysis, const HallSize *hall, Error *error)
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
        if (hall)
            write_hall(analysis, hall, stream);
        else
            write_jobs(analysis, stream);
        if (fclose(stream) == 0)
            return text;
    }
    free(text);
    (void)OUT_OF_MEMORY(error);
    return NULL;
}
