#include "cli/analyze_text.h"

#include "cli/prose.h"

#include <string.h>

enum { MAX_LISTED = 24, MAX_HARMONICS_LISTED = 8 };
#define STEADY_LOCKING 0.7

static const char *plural(size_t count)
{
    return count == 1 ? "" : "s";
}

static void print_rest(size_t count)
{
    if (count > MAX_LISTED)
        printf("  and %zu more; --json lists them all\n", count - MAX_LISTED);
}

static void print_log(const LogSummary *log)
{
    printf("%s: %zu row%s, %zu device%s", log->path, log->rows, plural(log->rows), log->devices,
           plural(log->devices));
    if (log->has_times && log->interval > 0)
        printf(", every %s for %s", format_brief(log->interval, "s").text,
               format_duration(log->span).text);
    putchar('\n');
    char devices[400] = "", gaps[128] = "no gaps";
    if (log->turns > 1)
        snprintf(devices, sizeof devices, "; %zu devices take turns", log->turns);
    else if (log->device.text[0])
        snprintf(devices, sizeof devices, "; device from %s", log->device.text);
    if (log->gaps > 0)
        snprintf(gaps, sizeof gaps, "%zu gap%s of up to %s", log->gaps, plural(log->gaps),
                 format_brief(log->longest_gap, log->has_times ? "s" : "samples").text);
    print_wrapped(2, "Power from %s, in %s; %s%s%s; %s; %zu row%s skipped; %zu reading%s missing.",
                  log->power.text, log->unit.text, log->time.text[0] ? "time from " : "no time",
                  log->time.text, devices, gaps, log->skipped, plural(log->skipped), log->missing,
                  plural(log->missing));
}

static void print_heading(const char *first, const char *second, int width)
{
    printf("\n%-*s %9s %9s %5s %9s %9s %6s %6s\n", width + 2, first, second, "period", "duty",
           "high", "low", "jitter", "active");
}

static void print_cycle(const char *name, int width, ShortString second, const Cycle *cycle)
{
    printf("  %-*s %9s ", width, name, second.text);
    if (!has_cycle(cycle))
        printf(" no cycle: %s\n", cycle->reason);
    else
        printf("%9s %5.2f %9s %9s %5.1f%% %5.0f%%\n", format_value(cycle->period, "s").text,
               cycle->duty, format_value(cycle->high, "W").text, format_value(cycle->low, "W").text,
               100 * cycle->jitter, 100 * cycle->active);
}

static void print_devices_and_jobs(const LogAnalysis *analysis)
{
    const LoggedDevice *devices = analysis->devices.items;
    const LoggedJob *jobs = analysis->jobs.items;
    const size_t devices_listed = min_size(analysis->devices.count, MAX_LISTED);
    const size_t jobs_listed = min_size(analysis->jobs.count, MAX_LISTED);
    size_t width = 6;
    for (size_t i = 0; i < devices_listed; i++)
        width = max_size(width, strlen(devices[i].name));
    for (size_t i = 0; i < jobs_listed; i++)
        width = max_size(width, strlen(jobs[i].name));
    print_heading("Devices", "mean", (int)width);
    for (size_t i = 0; i < devices_listed; i++)
        print_cycle(devices[i].name, (int)width, format_value(devices[i].mean_power, "W"),
                    &devices[i].cycle);
    print_rest(analysis->devices.count);
    if (jobs_listed > 0)
        print_heading("Jobs", "GPUs", (int)width);
    for (size_t i = 0; i < jobs_listed; i++)
        print_cycle(jobs[i].name, (int)width, format_value(jobs[i].gpus, ""), &jobs[i].cycle);
    print_rest(analysis->jobs.count);
}

static void print_stages(const char *name, const JobFit *fit)
{
    const FittedStages *stages = &fit->stages;
    const FittedPauses *pauses = &fit->pauses;
    printf("  %s\n", name);
    for (size_t k = 0; k < stages->count; k++)
        printf("    %5.1f%% at %s\n", 100 * stages->shares[k],
               format_value(stages->powers[k], "W").text);
    if (pauses->count == 0)
        return;
    const Phrase every = isnan(pauses->time)
                             ? phrase_format("%.0f iterations", pauses->iterations)
                             : phrase_format("%s", format_brief(pauses->time, "s").text);
    printf("    a pause of %s at %s every %s, seen %zu times\n",
           format_brief(pauses->length, "s").text, format_value(pauses->power, "W").text,
           every.text, pauses->count);
}

static void print_match(const char *name, int width, const JobFit *fit)
{
    printf("  %-*s %5.0f%%", width, name, 100 * (1 - fit->unexplained));
    for (size_t k = 0; k < FIT_MEASURES; k++) {
        const double ratio = fit->fitted[k] / fit->logged[k];
        if (isfinite(ratio) && fit_measure_matters(fit, k))
            printf(" %5.0f%%", 100 * ratio);
        else
            printf(" %6s", "-");
    }
    putchar('\n');
}

static void print_fits(const LogAnalysis *analysis)
{
    const JobFits *fits = &analysis->fits;
    const LoggedJob *jobs = analysis->jobs.items;
    size_t listed[MAX_LISTED], count = 0, width = 6;
    for (size_t i = 0; i < fits->count && count < MAX_LISTED; i++)
        if (fits->items[i].stages.count > 0) {
            listed[count++] = i;
            width = max_size(width, strlen(jobs[i].name));
        }
    if (count == 0)
        return;
    if (fits->wanted > 0)
        puts("\nStages");
    for (size_t i = 0; fits->wanted > 0 && i < count; i++)
        print_stages(jobs[listed[i]].name, &fits->items[listed[i]]);
    printf("\nFitted jobs, as shares of the log (the band is %g to %g Hz)\n", fits->band[0],
           fits->band[1]);
    printf("  %-*s  shape   s.d.  swing   ramp   band  harmonics 1, 2, 3\n", (int)width, "");
    for (size_t i = 0; i < count; i++)
        print_match(jobs[listed[i]].name, (int)width, &fits->items[listed[i]]);
    print_rest(analysis->jobs.cycling);
}

static void print_pair(const LogAnalysis *analysis, const JobPair *pair)
{
    printf("  %s and %s: %s", analysis->jobs.items[pair->first].name,
           analysis->jobs.items[pair->second].name, coupling_names[pair->coupling]);
    if (pair->may_be_one_job) {
        printf("; they may be one job, %.2f of a cycle apart\n", fabs(pair->offset));
        return;
    }
    if (isnan(pair->p_value)) {
        puts("; their periods differ too much, or they share too few iterations");
        return;
    }
    printf(pair->p_value < 1e-6 ? " (p < 1e-6)" : " (p = %.2g)", pair->p_value);
    if (pair->locking > STEADY_LOCKING)
        printf("; they stay %.2f of a cycle apart%s", fabs(pair->offset),
               pair->coupling == NO_EVIDENCE ? ", as like periods alone would" : "");
    putchar('\n');
}

static void print_pairs(const LogAnalysis *analysis)
{
    enum { FEW = 6 };
    const JobPair *pairs = analysis->pairs, *end = pairs + analysis->pair_count;
    size_t tally[3] = {0}, tested = 0, listed = 0;
    for (const JobPair *pair = pairs; pair < end; pair++) {
        tally[pair->coupling]++;
        tested += isnan(pair->p_value) ? 0 : 1;
    }
    if (analysis->pair_count > FEW)
        printf("\nPairs: of %zu tested, %zu attract and %zu repel; chance alone could give %.0f\n",
               tested, tally[ATTRACTING], tally[REPELLING], SIGNIFICANCE * (double)tested);
    else if (analysis->pair_count > 0)
        puts("\nPairs");
    for (const JobPair *pair = pairs; pair < end; pair++)
        if (analysis->pair_count <= FEW || pair->coupling != NO_EVIDENCE) {
            if (listed < MAX_LISTED)
                print_pair(analysis, pair);
            listed++;
        }
    print_rest(listed);
}

static void print_measure(const char *title, double value, double limit, const char *unit)
{
    if (isnan(value) && isinf(limit))
        return;
    printf("  %s: %s", title,
           isnan(value) ? "the log is too short, or has too many gaps"
                        : format_brief(value, unit).text);
    if (isfinite(limit))
        printf("; the limit is %s%s", format_brief(limit, unit).text,
               value > limit ? ": broken" : "");
    putchar('\n');
}

/* Starts and pauses fill the frequencies below the jobs' own. */
static double strongest_line(const LogAnalysis *analysis)
{
    const LogSpectrum *spectrum = &analysis->power.spectrum;
    double longest = 0;
    for (size_t i = 0; i < analysis->jobs.count; i++)
        longest = fmax(longest, analysis->jobs.items[i].cycle.period);
    size_t line = spectrum->frequencies.count - 1;
    for (size_t k = line; k > 0 && uniform_at(spectrum->frequencies, k) * longest > 0.7; k--)
        line = spectrum->density[k] > spectrum->density[line] ? k : line;
    return uniform_at(spectrum->frequencies, line);
}

static void print_fleet(const LogAnalysis *analysis)
{
    const TotalPower *power = &analysis->power;
    const FleetOrder *order = &analysis->order;
    const LimitSettings *limits = &power->limits;
    if (isnan(power->mean))
        return;
    printf("\nFleet\n  Mean %s, peak %s, RMS swing %s\n", format_value(power->mean, "W").text,
           format_value(power->peak, "W").text, format_brief(power->std, "W").text);
    if (order->series && analysis->jobs.cycling > 1 && !isnan(order->mean[0])) {
        fputs("  Order by harmonic:", stdout);
        for (size_t m = 0; m < min_size(order->harmonics, MAX_HARMONICS_LISTED); m++)
            printf(" %.2f", order->mean[m]);
        printf(" (chance gives about %.2f)\n  Amplification: %.2f\n", order->floor,
               order->amplification);
    }
    if (power->spectrum.frequencies.count > 0 && analysis->jobs.cycling > 0)
        printf("  Strongest line: %s\n", format_brief(strongest_line(analysis), "Hz").text);
    for (size_t i = 0; i < ALL_LIMITS; i++)
        print_measure(limit_title(limits, i).text, limit_measure(&power->measures, i),
                      limit_bound(limits, i), limit_unit(i));
    double highest = NAN;
    for (size_t i = 0; i < analysis->minutes.starts.count; i++)
        highest = fmax(highest, analysis->minutes.total[i]);
    if (!isnan(highest))
        printf("  Highest minute, at percentile %g: %s\n", analysis->minutes.percentile,
               format_value(highest, "W").text);
}

void print_analysis(const LogAnalysis *analysis)
{
    for (size_t i = 0; i < min_size(analysis->log_count, MAX_LISTED); i++)
        print_log(&analysis->logs[i]);
    print_rest(analysis->log_count);
    print_devices_and_jobs(analysis);
    print_fits(analysis);
    print_pairs(analysis);
    print_fleet(analysis);
}
