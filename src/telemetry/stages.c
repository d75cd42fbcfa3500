#include "telemetry/stages.h"

#include "signal/running_stats.h"

#include <string.h>

enum { READINGS_A_BIN = 4, PASSES = 3, MAX_AUTO_STAGES = 8 };

/* Readings. A briefer stage may be only the meter's way from one level to the next. */
#define MIN_STAGE 1.5

#define MAX_UNEXPLAINED 0.05 /* of the variance of the mean cycle */

size_t fold_readings(const Series *series, const Cycle *cycle, Knot *folded)
{
    size_t count = 0, inner = 0;
    for (size_t k = 0; k < cycle->start_count; k++)
        inner += is_inner_iteration(cycle->starts, cycle->start_count, k);
    for (size_t k = 0, i = 0; k < cycle->start_count; k++) {
        if (!is_one_iteration(cycle->starts, cycle->start_count, k) ||
            (inner >= FEW_ITERATIONS && !is_inner_iteration(cycle->starts, cycle->start_count, k)))
            continue;
        const double from = cycle->starts[k].time, until = cycle->starts[k + 1].time;
        for (i = series_seek(series, from, i); i < series->count && series->samples[i].x < until;
             i++) {
            const double phase = (series->samples[i].x - from) / (until - from) + cycle->lead;
            folded[count++] = (Knot){phase_within(phase), series->samples[i].y};
        }
    }
    return count;
}

void fold_into_bins(const Knot *folded, size_t count, const Cycle *cycle, FoldedCycle *fold)
{
    const size_t bins = min_size(count / READINGS_A_BIN + 1, FOLD_BINS);
    RunningStats powers[FOLD_BINS] = {{0}};
    double phases[FOLD_BINS] = {0}, variances[FOLD_BINS];
    for (size_t i = 0; i < count; i++) {
        const size_t bin = min_size((size_t)(folded[i].x * (double)bins), bins - 1);
        running_stats_add(&powers[bin], folded[i].y, 1);
        phases[bin] += folded[i].x;
    }
    *fold = (FoldedCycle){.blur = cycle->resolution / cycle->period};
    size_t known = 0;
    for (size_t bin = 0; bin < bins; bin++) {
        const double readings = powers[bin].weight;
        if (readings > 0)
            fold->bins[fold->count++] =
                (FoldBin){readings, phases[bin] / readings, powers[bin].mean};
        if (readings > 1)
            variances[known++] = powers[bin].squares / (readings - 1);
    }
    /* The median leaves out the bins at edges. */
    fold->noise = known > 0 ? quantile(variances, known, 0.5) : 0;
}

/* The stage at a phase, and whether that is clear of the blur at its edges. */
static size_t stage_at(const FittedStages *stages, double phase, double blur, bool *is_clear)
{
    double into = phase_within(phase - stages->start);
    size_t stage = 0;
    for (; stage + 1 < stages->count && into >= stages->shares[stage]; stage++)
        into -= stages->shares[stage];
    const double margin = lesser(blur, stages->shares[stage] / 4);
    *is_clear = into >= margin && stages->shares[stage] - into >= margin;
    return stage;
}

double stages_power_at(const FittedStages *stages, double phase)
{
    return stages->powers[stage_at(stages, phase, 0, &(bool){false})];
}

double stages_edge(const FittedStages *stages, size_t stage)
{
    double phase = stages->start;
    for (size_t k = 0; k < stage; k++)
        phase += stages->shares[k];
    return phase;
}

void stages_rotate(FittedStages *stages, size_t first)
{
    const FittedStages before = *stages;
    stages->start = phase_within(stages_edge(&before, first));
    for (size_t k = 0; k < stages->count; k++) {
        stages->shares[k] = before.shares[(first + k) % stages->count];
        stages->powers[k] = before.powers[(first + k) % stages->count];
    }
}

double stages_unexplained(const FittedStages *stages, const FoldedCycle *fold)
{
    RunningStats all = {0};
    double missed = 0, readings = 0;
    for (const FoldBin *bin = fold->bins; bin < fold->bins + fold->count; bin++) {
        running_stats_add(&all, bin->power, bin->count);
        bool is_clear;
        const size_t stage = stage_at(stages, bin->phase, fold->blur, &is_clear);
        if (is_clear) {
            missed += bin->count * square(bin->power - stages->powers[stage]) - fold->noise;
            readings += bin->count;
        }
    }
    return missed > 0 ? lesser(missed / readings / (all.squares / all.weight), 1) : 0;
}

/* A stage's power is the mean of its clear readings, if it has any. */
static void set_powers(FittedStages *stages, const FoldedCycle *fold)
{
    RunningStats powers[MAX_FITTED_STAGES][2] = {{{0}}};
    for (const FoldBin *bin = fold->bins; bin < fold->bins + fold->count; bin++) {
        bool is_clear;
        const size_t stage = stage_at(stages, bin->phase, fold->blur, &is_clear);
        running_stats_add(&powers[stage][is_clear], bin->power, bin->count);
    }
    for (size_t k = 0; k < stages->count; k++)
        stages->powers[k] = powers[k][powers[k][true].weight > 0].mean;
}

/* The bins from one of them on, round the cycle, with sums up to each. */
typedef struct {
    double edges[FOLD_BINS + 1], counts[FOLD_BINS + 1], energies[FOLD_BINS + 1];
} UnrolledCycle;

static void unroll(const FoldedCycle *fold, size_t first, UnrolledCycle *line)
{
    const FoldBin *before = &fold->bins[(first + fold->count - 1) % fold->count];
    double phase = before->phase;
    line->counts[0] = line->energies[0] = 0;
    for (size_t i = 0; i < fold->count; i++) {
        const FoldBin *bin = &fold->bins[(first + i) % fold->count];
        const double step = phase_within(bin->phase - before->phase);
        line->edges[i] = phase + step / 2;
        line->counts[i + 1] = line->counts[i] + bin->count;
        line->energies[i + 1] = line->energies[i] + bin->count * (bin->power - fold->bins->power);
        phase += step;
        before = bin;
    }
    line->edges[fold->count] = line->edges[0] + 1;
}

/* The least-squares steps with an edge before the first bin, by dynamic programming (Bellman
   1961). Sets the first bin of each stage, and is false if they cannot all be `shortest` long. */
static bool cut(const UnrolledCycle *line, size_t bins, size_t count, double shortest,
                size_t *firsts)
{
    double best[FOLD_BINS + 1]; /* the sum of squares explained, up to each edge */
    uint8_t from[MAX_FITTED_STAGES][FOLD_BINS + 1] = {{0}};
    for (size_t end = 0; end <= FOLD_BINS; end++)
        best[end] = end == 0 ? 0 : -INFINITY;
    for (size_t k = 0; k < count; k++)
        for (size_t end = bins + 1; end-- > 0;) {
            best[end] = -INFINITY;
            for (size_t i = 0; i < end && line->edges[end] - line->edges[i] >= shortest; i++) {
                const double gain = best[i] + square(line->energies[end] - line->energies[i]) /
                                                  (line->counts[end] - line->counts[i]);
                if (gain > best[end]) {
                    best[end] = gain;
                    from[k][end] = (uint8_t)i;
                }
            }
        }
    for (size_t k = count, end = bins; k-- > 0;)
        end = firsts[k] = from[k][end];
    return isfinite(best[bins]);
}

/* A cycle has no first bin, so each pass starts at an edge that the one before was free to place.
 */
static bool fit_count(const FoldedCycle *fold, size_t count, double shortest, FittedStages *stages)
{
    UnrolledCycle line = {0};
    size_t firsts[MAX_FITTED_STAGES] = {0};
    for (size_t pass = 0, first = 0; pass < PASSES; pass++) {
        first = (first + firsts[count / 2]) % fold->count;
        unroll(fold, first, &line);
        if (!cut(&line, fold->count, count, shortest, firsts))
            return false;
    }
    *stages = (FittedStages){.count = count, .start = phase_within(line.edges[0])};
    for (size_t k = 0; k < count; k++)
        stages->shares[k] =
            line.edges[k + 1 < count ? firsts[k + 1] : fold->count] - line.edges[firsts[k]];
    set_powers(stages, fold);
    return true;
}

/* The first stage is the one that begins nearest to the cycle's own start. */
static void start_at_rise(FittedStages *stages)
{
    size_t first = 0;
    for (size_t k = 1; k < stages->count; k++)
        if (fabs(remainder(stages_edge(stages, k), 1)) <
            fabs(remainder(stages_edge(stages, first), 1)))
            first = k;
    stages_rotate(stages, first);
}

/* The fewest that explain the cycle, or failing that come near to the best that any do. */
static void fit_fewest(const FoldedCycle *fold, FittedStages *stages)
{
    const double shortest = MIN_STAGE * fold->blur;
    double missed[MAX_AUTO_STAGES + 1] = {0}, least = INFINITY;
    for (size_t count = 2; count <= MAX_AUTO_STAGES && fit_count(fold, count, shortest, stages);
         count++) {
        missed[count] = stages_unexplained(stages, fold);
        if (missed[count] <= MAX_UNEXPLAINED)
            return;
        least = lesser(least, missed[count]);
    }
    size_t count = 2;
    while (missed[count] > least + MAX_UNEXPLAINED / 2)
        count++;
    fit_count(fold, count, shortest, stages);
}

void stages_fit(const FoldedCycle *fold, size_t wanted, FittedStages *stages)
{
    if (fold->count < 2)
        return;
    if (wanted == AUTO_STAGES)
        fit_fewest(fold, stages);
    for (size_t count = wanted; wanted != AUTO_STAGES && count >= 2; count--)
        if (fit_count(fold, count, lesser(MIN_STAGE * fold->blur, 0.5 / (double)count), stages))
            break;
    start_at_rise(stages);
}
