#include "telemetry/job_fit.h"

#include "base/random.h"

#include <complex.h>

#define MAX_MISMATCH 0.25 /* of a measure of the log */
#define MIN_MATERIAL 0.15 /* of the standard deviation, for a band or a harmonic to matter */
#define POOR_SHAPE 0.1    /* of the mean cycle's variance, left unexplained */

enum { READINGS_A_WAVE = 5 }; /* for a meter to show a harmonic at its true size */

static bool is_pause_due(const FittedPauses *pauses, double iterations, double time, double due)
{
    if (pauses->count == 0)
        return false;
    return isnan(pauses->time) ? iterations >= pauses->iterations : time >= due;
}

/* Puts the fitted job's power in place of the readings. Its first pause is the log's, and
   otherwise it runs freely, as it would from a fleet file. */
static void simulate(const JobFit *fit, const Cycle *cycle, Series *series)
{
    const FittedPauses *pauses = &fit->pauses;
    const double spread = sqrt(log1p(square(cycle->jitter)));
    double start = series->samples->x, length = cycle->period, due = pauses->first;
    double iterations = pauses->iterations - round((pauses->first - start) / cycle->period);
    uint64_t draws = 0;
    for (size_t i = 0; i < series->count; i++) {
        Knot *at = &series->samples[i];
        /* A gap costs no time. */
        if (i > 0 && series_step(series, i) > greater(series->gap, cycle->period)) {
            start += series_step(series, i);
            due += series_step(series, i);
        }
        while (at->x >= start + length) {
            start += length;
            if (is_pause_due(pauses, ++iterations, start, due)) {
                start += pauses->length;
                due += pauses->time;
                iterations = 0;
            }
            const double normal = random_normal(0, STREAM_JITTER, 0, draws++);
            length = cycle->period * exp(spread * (normal - spread / 2));
        }
        at->y = at->x < start
                    ? pauses->power
                    : stages_power_at(&fit->stages, fit->stages.start + (at->x - start) / length);
    }
}

/* False if memory is short. */
static bool measure(const Series *series, const TotalPower *settings, double *measures)
{
    TotalPower power = {.limits = settings->limits,
                        .record = settings->record,
                        .series = *series,
                        .measures = no_measures()};
    const bool ok = measure_power_series(&power);
    free(power.spectrum.density);
    measures[FIT_STD] = power.std;
    measures[FIT_SWING] = power.measures.swing;
    measures[FIT_RAMP] = power.measures.ramp;
    measures[FIT_BAND_RMS] = power.measures.band_rms;
    return ok;
}

/* The amplitudes of the mean cycle's harmonics, and of the stages'. Each is a sum over steps. */
static void measure_harmonics(JobFit *fit, const FoldedCycle *fold)
{
    for (size_t m = 1; m <= FIT_HARMONICS; m++) {
        double complex logged = 0, fitted = 0;
        for (size_t i = 0; i < fold->count; i++) {
            const FoldBin *bin = &fold->bins[i], *next = &fold->bins[(i + 1) % fold->count];
            const double edge = bin->phase + phase_within(next->phase - bin->phase) / 2;
            logged += (next->power - bin->power) * cexp(-I * TWO_PI * (double)m * edge);
        }
        const FittedStages *stages = &fit->stages;
        for (size_t k = 0; k < stages->count; k++)
            fitted += (stages->powers[(k + 1) % stages->count] - stages->powers[k]) *
                      cexp(-I * TWO_PI * (double)m * stages_edge(stages, k + 1));
        const bool is_resolved = m == 1 || (double)m * fold->blur * READINGS_A_WAVE <= 1;
        fit->logged[FIT_HARMONIC + m - 1] = is_resolved ? cabs(logged) / (PI * (double)m) : NAN;
        fit->fitted[FIT_HARMONIC + m - 1] = cabs(fitted) / (PI * (double)m);
    }
}

/* The log is measured from the job's first iteration to its last. Its swing and ramp are those of
   the whole log, since a limit applies to starts and stops too. `scratch` has room for the series.
   False if memory is short. */
static bool compare(JobFit *fit, const LoggedJob *job, const TotalPower *settings, Knot *scratch)
{
    const Cycle *cycle = &job->cycle;
    Series running = job->series;
    const size_t first = series_seek(&running, cycle->starts->time, 0);
    running.count =
        series_seek(&running, cycle->starts[cycle->start_count - 1].time, first) - first;
    running.samples += first;
    Series model = running;
    model.samples = memcpy(scratch, running.samples, running.count * sizeof *scratch);
    simulate(fit, cycle, &model);
    LimitMeasures whole = {NAN, NAN, NAN};
    TotalPower band_only = *settings;
    band_only.limits.window = band_only.limits.ramp_time = INFINITY;
    if (!measure(&running, &band_only, fit->logged) || !measure(&model, settings, fit->fitted) ||
        !measure_changes(&job->series, &settings->limits, &whole))
        return false;
    fit->logged[FIT_SWING] = whole.swing;
    fit->logged[FIT_RAMP] = whole.ramp;
    return true;
}

/* Readings at even steps could all have one phase, so each is drawn at random from its part of the
   log. False if memory is short. */
static bool keep_folded(JobFit *fit, const Knot *folded, size_t count)
{
    fit->folded_count = min_size(count, MAX_FOLDED);
    fit->folded = calloc(fit->folded_count + 1, sizeof *fit->folded);
    for (size_t i = 0; fit->folded && i < fit->folded_count; i++) {
        const double place = (double)i + random_uniform(0, STREAM_SHUFFLE, 0, i);
        const Knot at =
            folded[count > MAX_FOLDED ? (size_t)(place * (double)count / MAX_FOLDED) : i];
        fit->folded[i] = (Knot){phase_within(at.x - fit->stages.start), at.y};
    }
    return fit->folded;
}

/* False if memory is short. */
static bool fit_job(JobFit *fit, const LoggedJob *job, size_t wanted, const TotalPower *settings)
{
    const Cycle *cycle = &job->cycle;
    Knot *scratch = malloc(job->series.count * sizeof *scratch);
    if (!scratch)
        return false;
    const size_t count = fold_readings(&job->series, cycle, scratch);
    FoldedCycle fold;
    fold_into_bins(scratch, count, cycle, &fold);
    fit->stages = (FittedStages){
        .count = 2, .shares = {cycle->duty, 1 - cycle->duty}, .powers = {cycle->high, cycle->low}};
    bool ok = true;
    if (wanted > 0) {
        stages_fit(&fold, wanted, &fit->stages);
        ok = pauses_fit(&job->series, cycle, &fit->stages, &fit->pauses);
    }
    fit->unexplained = stages_unexplained(&fit->stages, &fold);
    measure_harmonics(fit, &fold);
    if (ok)
        ok = keep_folded(fit, scratch, count) && compare(fit, job, settings, scratch);
    free(scratch);
    return ok;
}

bool fit_jobs(JobFits *fits, const LoggedJobs *jobs, const TotalPower *power, int threads)
{
    fits->items = calloc(jobs->count + 1, sizeof *fits->items);
    if (!fits->items)
        return false;
    fits->count = jobs->count;
    TotalPower settings = {.limits = power->limits, .record = power->record};
    if (settings.limits.band.count == 0) {
        settings.limits.band.count = 2;
        settings.limits.band.values[0] = 0.1;
        settings.limits.band.values[1] = 1;
        settings.record.segment =
            greater(settings.record.segment, 4 / settings.limits.band.values[0]);
    }
    memcpy(fits->band, settings.limits.band.values, sizeof fits->band);
    bool ok = true;
#pragma omp parallel for schedule(dynamic) num_threads(threads) reduction(&& : ok)
    for (size_t i = 0; i < jobs->count; i++)
        if (has_cycle(&jobs->items[i].cycle))
            ok &= fit_job(&fits->items[i], &jobs->items[i], fits->wanted, &settings);
    return ok;
}

void job_fits_free(JobFits *fits)
{
    for (size_t i = 0; i < fits->count; i++)
        free(fits->items[i].folded);
    free(fits->items);
}

bool fit_measure_matters(const JobFit *fit, size_t measure)
{
    return measure < FIT_BAND_RMS || greater(fit->logged[measure], fit->fitted[measure]) >
                                         MIN_MATERIAL * fit->logged[FIT_STD];
}

/* What the fitted job gets wrong; empty if nothing. */
static Phrase mismatches(const JobFit *fit)
{
    static const char *const names[] = {"standard deviation", "swing",      "ramp",
                                        "RMS in the band",    "harmonic 1", "harmonic 2",
                                        "harmonic 3"};
    Phrase list = {""};
    for (size_t k = 0; fit->stages.count > 0 && k < FIT_MEASURES; k++) {
        /* A slight change of shares moves a weak harmonic a lot, so the first sets the scale. */
        const double logged = fit->logged[k];
        const double scale =
            k > FIT_HARMONIC ? greater(logged, fit->logged[FIT_HARMONIC] / 2) : logged;
        if (fabs(fit->fitted[k] - logged) > MAX_MISMATCH * scale && fit_measure_matters(fit, k))
            phrase_append(
                &list,
                phrase_format("%.0f%% of its %s", 100 * fit->fitted[k] / logged, names[k]).text);
    }
    if (fit->unexplained > POOR_SHAPE)
        phrase_append(
            &list, phrase_format("%.0f%% of its cycle's shape", 100 * (1 - fit->unexplained)).text);
    return list;
}

static void warn_of_job(const JobFits *fits, const JobFit *fit, const char *name,
                        Warnings *warnings)
{
    const Phrase list = mismatches(fit);
    if (list.text[0])
        warnings_add(warnings, "%s: the fitted job does not reproduce the log, as it gives %s; %s",
                     name, list.text,
                     fits->wanted == 0 ? "try --stages auto" : "results from it may be as far off");
    if (fit->pauses.seen > fit->pauses.count)
        warnings_add(warnings,
                     "%s: pauses that are too few or too irregular to fit are left out: %zu", name,
                     fit->pauses.seen - fit->pauses.count);
    if (fits->wanted != AUTO_STAGES && fit->stages.count > 0 && fit->stages.count < fits->wanted)
        warnings_add(warnings, "%s: its readings can show only %zu stages", name,
                     fit->stages.count);
}

void job_fits_warn(const JobFits *fits, const LoggedJobs *jobs, Warnings *warnings)
{
    enum { MAX_NAMED = 4 };
    size_t named = 0, others = 0;
    for (size_t i = 0; i < fits->count; i++) {
        const size_t before = warnings->count;
        if (named < MAX_NAMED)
            warn_of_job(fits, &fits->items[i], jobs->items[i].name, warnings);
        else
            others += mismatches(&fits->items[i]).text[0] != '\0';
        named += warnings->count > before;
    }
    if (others > 0)
        warnings_add(warnings,
                     "more fitted jobs do not reproduce the log: %zu; --json has their figures",
                     others);
}
