/* A break lies between two runs of iterations. The cycle is carried on into it from both sides, and
   a constant power is fitted to what is left between. */
#include "telemetry/pauses.h"

#include "base/array.h"

enum { MIN_RUN = 3, MAX_CARRIED = 4 }; /* iterations */

#define MIN_LENGTH 0.15      /* periods, besides two readings */
#define LENGTH_TOLERANCE 0.3 /* of the usual length, besides two readings */
#define MIN_REGULAR 0.66     /* of the intervals between pauses */
#define MIN_GAIN \
    0.002 /* of the swing squared at each reading of a cycle, to pause at another edge */

typedef struct {
    double from, until, power;
    double misfit;        /* the sum of squares */
    double before, after; /* the iterations from the start of the break to it, and from it on */
} BreakFit;

typedef struct {
    double from, until; /* two starts that are clear of it */
    double run;         /* the iterations since the last break, or since the first start */
    bool has_gap;
    BreakFit *at_edge; /* the best with the pause before each stage */
} CycleBreak;

typedef struct {
    const Series *series;
    const Cycle *cycle;
    const FittedStages *stages;
    CycleBreak *breaks;
    size_t count, capacity;
    double last_run;
} PauseSearch;

/* A run's first and last iterations belong to the breaks beside it. False if memory is short. */
static bool list_breaks(PauseSearch *search)
{
    const Cycle *cycle = search->cycle;
    double from = NAN;
    for (size_t first = 0, end = 0; first < cycle->start_count; first = ++end) {
        while (is_one_iteration(cycle->starts, cycle->start_count, end))
            end++;
        if (end - first < MIN_RUN)
            continue;
        if (!array_reserve(&search->breaks, &search->capacity, search->count + 1,
                           sizeof(CycleBreak)))
            return false;
        if (!isnan(from))
            search->breaks[search->count++] = (CycleBreak){
                .from = from, .until = cycle->starts[first + 1].time, .run = search->last_run};
        from = cycle->starts[end - 1].time;
        search->last_run = (double)(end - first - 2);
    }
    return true;
}

/* Sums over a break's readings, up to each. The misfits are of the cycle carried on from each side.
 */
typedef struct {
    double forward, backward, energy, squares;
} BreakSums;

static void sum_readings(const PauseSearch *search, const CycleBreak *pause, const Series *readings,
                         BreakSums *sums)
{
    const Cycle *cycle = search->cycle;
    sums[0] = (BreakSums){0};
    for (size_t i = 0; i < readings->count; i++) {
        const Knot at = readings->samples[i];
        const double forward = (at.x - pause->from) / cycle->period + cycle->lead;
        const double backward = (at.x - pause->until) / cycle->period + cycle->lead;
        sums[i + 1] = sums[i];
        sums[i + 1].forward += square(at.y - stages_power_at(search->stages, forward));
        sums[i + 1].backward += square(at.y - stages_power_at(search->stages, backward));
        sums[i + 1].energy += at.y;
        sums[i + 1].squares += square(at.y);
    }
}

/* Sets the misfit and the power of a pause with those times. */
static void weigh(BreakFit *fit, const Series *readings, const BreakSums *sums, double blur)
{
    const BreakSums *first = &sums[series_seek(readings, fit->from, 0)];
    const BreakSums *end = &sums[series_seek(readings, greater(fit->from, fit->until), 0)];
    fit->misfit = first->forward + sums[readings->count].backward - end->backward;
    if (end == first)
        return;
    fit->power = (end->energy - first->energy) / (double)(end - first);
    fit->misfit += end->squares - first->squares - square(fit->power) * (double)(end - first);
    first = &sums[series_seek(readings, fit->from + blur, 0)];
    end = &sums[series_seek(readings, fit->until - blur, 0)];
    if (end > first)
        fit->power = (end->energy - first->energy) / (double)(end - first);
}

static BreakFit fit_at_edge(const PauseSearch *search, const CycleBreak *pause,
                            const Series *readings, const BreakSums *sums, size_t stage)
{
    const Cycle *cycle = search->cycle;
    const double edge = phase_within(stages_edge(search->stages, stage) - cycle->lead);
    const double blur = cycle->resolution + 2 * cycle->jitter * cycle->period;
    BreakFit best = {.misfit = INFINITY};
    for (size_t before = 0; before < MAX_CARRIED; before++)
        for (size_t after = 0; after < MAX_CARRIED; after++) {
            BreakFit fit = {.before = (double)before + edge, .after = (double)after + 1 - edge};
            fit.from = pause->from + fit.before * cycle->period;
            fit.until = pause->until - fit.after * cycle->period;
            weigh(&fit, readings, sums, blur);
            if (fit.until - fit.from > -cycle->period / 2 && fit.misfit < best.misfit)
                best = fit;
        }
    return best;
}

/* `sums` has room for one more than the series. */
static void fit_break(const PauseSearch *search, CycleBreak *pause, BreakSums *sums)
{
    Series readings = *search->series;
    const size_t first = series_seek(&readings, pause->from, 0);
    readings.count = series_seek(&readings, pause->until, first) - first;
    readings.samples += first;
    for (size_t i = 1; i < readings.count; i++)
        pause->has_gap |= series_step(&readings, i) > greater(readings.gap, search->cycle->period);
    sum_readings(search, pause, &readings, sums);
    for (size_t k = 0; k < search->stages->count; k++)
        pause->at_edge[k] = fit_at_edge(search, pause, &readings, sums, k);
}

/* A pause at the power of a stage fits on either side of it, so the first edge has the benefit of
   the doubt. */
static size_t best_edge(const PauseSearch *search)
{
    const Cycle *cycle = search->cycle;
    const double margin =
        MIN_GAIN * square(cycle_swing(cycle)) * cycle->period / search->series->interval;
    size_t best = 0;
    double least = INFINITY;
    for (size_t k = 0; k < search->stages->count; k++) {
        double misfit = 0;
        for (size_t i = 0; i < search->count; i++)
            if (!search->breaks[i].has_gap)
                misfit += search->breaks[i].at_edge[k].misfit + (k > 0 ? margin : 0);
        if (misfit < least) {
            least = misfit;
            best = k;
        }
    }
    return best;
}

/* 0 for a break that is no pause, such as a missed rise or a gap in the log. */
static double length_of(const PauseSearch *search, size_t index, size_t edge)
{
    const Cycle *cycle = search->cycle;
    const CycleBreak *pause = &search->breaks[index];
    const double length = pause->at_edge[edge].until - pause->at_edge[edge].from;
    return !pause->has_gap && length > MIN_LENGTH * cycle->period + 2 * cycle->resolution ? length
                                                                                          : 0;
}

/* Pauses of one length, and what lies between each and the next. */
typedef struct {
    double *iterations, *times;
    double before, after; /* the iterations before the first, and after the last */
} PauseIntervals;

/* Sets all of `pauses` but their interval. */
static void gather_pauses(const PauseSearch *search, size_t edge, double usual,
                          PauseIntervals *intervals, FittedPauses *pauses)
{
    const Cycle *cycle = search->cycle;
    double since = 0;
    for (size_t i = 0; i < search->count; i++) {
        const CycleBreak *pause = &search->breaks[i];
        const BreakFit *fit = &pause->at_edge[edge];
        const double length = length_of(search, i, edge);
        since += pause->run;
        if (length == 0 ||
            fabs(length - usual) > LENGTH_TOLERANCE * usual + 2 * cycle->resolution) {
            since += round((pause->until - pause->from - length) / cycle->period);
            continue;
        }
        if (pauses->count == 0) {
            pauses->first = fit->from;
            intervals->before = since + fit->before;
        } else {
            intervals->iterations[pauses->count - 1] = round(since + fit->before);
            intervals->times[pauses->count - 1] = fit->from - pauses->last;
        }
        pauses->count++;
        pauses->length += (length - pauses->length) / (double)pauses->count;
        pauses->power += (fit->power - pauses->power) / (double)pauses->count;
        pauses->last = fit->from;
        since = fit->after;
    }
    intervals->after = since + search->last_run;
}

/* The mean of the values near their median; NaN if too few are. */
static double usual_value(double *values, size_t count, double tolerance, double min_share)
{
    const double median = quantile(values, count, 0.5);
    double sum = 0, near = 0;
    for (size_t i = 0; i < count; i++)
        if (fabs(values[i] - median) <= tolerance) {
            sum += values[i];
            near++;
        }
    return near >= min_share * (double)count ? sum / near : NAN;
}

/* `work` has room for two values a break. */
static void find_rhythm(const PauseSearch *search, size_t edge, double *work, FittedPauses *pauses)
{
    for (size_t i = 0; i < search->count; i++)
        if (length_of(search, i, edge) > 0)
            work[pauses->seen++] = length_of(search, i, edge);
    if (pauses->seen < 2)
        return;
    PauseIntervals intervals = {.iterations = work, .times = work + search->count};
    gather_pauses(search, edge, quantile(work, pauses->seen, 0.5), &intervals, pauses);
    if (pauses->count < 2) {
        pauses->count = 0;
        return;
    }
    const size_t count = pauses->count - 1;
    const double period = search->cycle->period;
    const double usual = quantile(intervals.iterations, count, 0.5);
    pauses->iterations = usual_value(intervals.iterations, count, 0, MIN_REGULAR);
    /* A pause that is due waits for the end of an iteration. */
    pauses->time = isnan(pauses->iterations) ? usual_value(intervals.times, count,
                                                           (1 + 0.02 * usual) * period, MIN_REGULAR)
                                             : NAN;
    /* A few may keep time by chance, so the ends of the log must not lack one either. */
    const double longest_end = (count < 4 ? 1.1 : 2.1) * usual;
    if (isnan(fmax(pauses->iterations, pauses->time)) ||
        greater(intervals.before, intervals.after) > longest_end)
        pauses->count = 0;
}

bool pauses_fit(const Series *series, const Cycle *cycle, FittedStages *stages,
                FittedPauses *pauses)
{
    *pauses = (FittedPauses){0};
    PauseSearch search = {.series = series, .cycle = cycle, .stages = stages};
    bool ok = list_breaks(&search);
    BreakFit *fits = calloc(search.count * stages->count + 1, sizeof *fits);
    BreakSums *sums = calloc(series->count + 1, sizeof *sums);
    double *work = calloc(2 * search.count + 1, sizeof *work);
    ok = ok && fits && sums && work;
    if (!ok)
        goto cleanup;
    for (size_t i = 0; i < search.count; i++) {
        search.breaks[i].at_edge = fits + i * stages->count;
        fit_break(&search, &search.breaks[i], sums);
    }
    const size_t edge = best_edge(&search);
    find_rhythm(&search, edge, work, pauses);
    if (pauses->count > 0)
        stages_rotate(stages, edge);
cleanup:
    free(search.breaks);
    free(fits);
    free(sums);
    free(work);
    return ok;
}
