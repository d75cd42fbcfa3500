#include "telemetry/variogram.h"

#include "signal/fft.h"

#include <string.h>

enum { MAX_LAG = 1 << 14, MAX_SIZE = 1 << 16 };
enum { PRESENT, VALUE, SQUARE, PARTS };

#define MIN_PAIRS 0.2    /* of those at lag 0, for a lag to count */
#define MAX_RESIDUE 0.7  /* for a minimum to be a dip */
#define MIN_DEPTH 0.1    /* of the deepest dip's, for a dip to matter */
#define TROUGH_REACH 1.3 /* times the lag of a trough's first dip */

/* Half the mean squared change over each lag, summed a segment at a time so that time and memory
   stay linear. Samples that are missing have weight 0. */
typedef struct {
    size_t size, lags;
    double *signal, *values;
    double complex *parts[PARTS], *changes, *pairs;
} Variogram;

/* Adds the segment that starts at a sample, and moves on to the first sample after it. */
static void add_segment(Variogram *gram, fftw_plan forward, const Series *series, size_t *cursor)
{
    const size_t length = gram->size - gram->lags;
    const Knot start = series->samples[*cursor];
    for (size_t i = 0; i < length; i++)
        gram->values[i] =
            series_at(series, start.x + (double)i * series->interval, cursor) - start.y;
    ++*cursor;
    for (int part = 0; part < PARTS; part++) {
        for (size_t i = 0; i < gram->size; i++) {
            const double value = i < length ? gram->values[i] : NAN;
            const double powers[] = {[PRESENT] = 1, [VALUE] = value, [SQUARE] = square(value)};
            gram->signal[i] = isnan(value) ? 0 : powers[part];
        }
        fftw_execute_dft_r2c(forward, gram->signal, gram->parts[part]);
    }
    for (size_t k = 0; k <= gram->size / 2; k++) {
        const double complex present = gram->parts[PRESENT][k], value = gram->parts[VALUE][k];
        const double complex squared = gram->parts[SQUARE][k];
        gram->pairs[k] += square(creal(present)) + square(cimag(present));
        gram->changes[k] += creal(present) * creal(squared) + cimag(present) * cimag(squared) -
                            square(creal(value)) - square(cimag(value));
    }
}

/* Returns the one allocation that holds its arrays, for fftw_free; NULL if memory is short. */
static double complex *allocate_variogram(Variogram *gram, const Series *series)
{
    const double span = lesser(series_span(series) / series->interval, 2 * (double)series->count);
    *gram = (Variogram){.size = 64, .lags = min_size(series->count / 2 + 2, MAX_LAG)};
    while (gram->size < 2 * gram->lags ||
           (gram->size < MAX_SIZE && (double)gram->size < span + 2 + (double)gram->lags))
        gram->size *= 2;
    const size_t bins = gram->size / 2 + 4; /* which keeps each array aligned */
    double complex *arrays = fftw_alloc_complex((PARTS + 4) * bins);
    if (!arrays)
        return NULL;
    for (size_t part = 0; part < PARTS; part++)
        gram->parts[part] = arrays + part * bins;
    gram->changes = arrays + PARTS * bins;
    gram->pairs = gram->changes + bins;
    gram->signal = (double *)(gram->pairs + bins);
    gram->values = gram->signal + 2 * bins;
    memset(gram->changes, 0, 2 * bins * sizeof *arrays);
    return arrays;
}

/* Leaves the variogram in `values`. False if memory is short. */
static bool measure_variogram(Variogram *gram, const Series *series)
{
    fftw_plan forward = fft_plan_forward(gram->size, gram->signal, gram->parts[0]);
    fftw_plan backward = fft_plan_backward(gram->size, gram->pairs, gram->signal);
    const bool ok = forward && backward;
    if (ok) {
        /* In a log that is nearly all gaps, segments would be nearly empty; a few are enough. */
        const size_t segments = 4 * series->count / (gram->size - gram->lags) + 8;
        for (size_t i = 0, cursor = 0; i < segments && cursor < series->count; i++)
            add_segment(gram, forward, series, &cursor);
        fftw_execute_dft_c2r(backward, gram->changes, gram->values);
        fftw_execute(backward);
        const double *pairs = gram->signal;
        for (size_t lag = 0; lag < gram->lags; lag++)
            gram->values[lag] /= pairs[lag] > MIN_PAIRS * pairs[0] ? pairs[lag] : NAN;
    }
    fft_plan_free(forward);
    fft_plan_free(backward);
    return ok;
}

typedef struct {
    double lag, residue;
    double depth; /* the variance that repeating explains */
} Dip;

/* A square wave's dip is a V, whose tip may lie between two lags. */
static size_t list_dips(const double *gram, size_t lags, double min, double max, Dip *dips)
{
    size_t count = 0;
    double sum = gram[1];
    for (size_t lag = 2; lag + 1 < lags; lag++) {
        const double before = gram[lag - 1], at = gram[lag], after = gram[lag + 1];
        sum += at;
        const double mean = sum / ((double)lag + 0.5);
        if (!(at < before && at <= after && mean > 0))
            continue;
        const double tip = greater(at - fabs(before - after) / 2, 0);
        const double place = (double)lag + (before - after) / (2 * (greater(before, after) - at));
        if (tip < MAX_RESIDUE * mean && place >= min && place <= max)
            dips[count++] = (Dip){.lag = place, .residue = tip / mean, .depth = mean - tip};
    }
    return count;
}

/* A dip is a ripple if one of the next few is much deeper. */
static bool is_ripple(const Dip *dip, const Dip *end)
{
    const double reach = 8.5 * dip->lag, min_share = 0.65;
    for (const Dip *later = dip + 1; later < end && later->lag < reach; later++)
        if (min_share * later->depth > dip->depth)
            return true;
    return false;
}

/* Multiples of the period dip about as deep, and so does a rhythm of pauses. So take the first dip
   that matters at all and is no ripple. */
static void choose_dip(const Dip *dips, const Dip *end, double interval, Repetition *found)
{
    double deepest = 0;
    for (const Dip *dip = dips; dip < end; dip++)
        deepest = greater(dip->depth, deepest);
    const Dip *chosen = dips;
    while (chosen < end && (chosen->depth < MIN_DEPTH * deepest || is_ripple(chosen, end)))
        chosen++;
    if (chosen == end)
        return;
    const Dip *slower = chosen;
    while (slower->depth < 0.8 * deepest)
        slower++;
    /* Noise leaves several minima in one trough. */
    const double reach = TROUGH_REACH * chosen->lag;
    for (const Dip *dip = chosen; dip < end && dip->lag < reach; dip++)
        chosen = dip->residue < chosen->residue ? dip : chosen;
    found->period = chosen->lag * interval;
    found->residue = chosen->residue;
    if (chosen->depth < 0.5 * deepest && slower->residue < 0.3)
        found->slower = slower->lag * interval;
}

bool find_repetition(const Series *series, double min, double max, Repetition *found)
{
    *found = (Repetition){.period = NAN, .residue = NAN, .slower = NAN};
    Variogram gram;
    double complex *arrays = allocate_variogram(&gram, series);
    Dip *dips = malloc(gram.lags * sizeof *dips);
    const bool ok = arrays && dips && measure_variogram(&gram, series);
    if (ok) {
        const double interval = series->interval;
        const size_t count =
            list_dips(gram.values, gram.lags, min / interval, max / interval, dips);
        choose_dip(dips, dips + count, interval, found);
    }
    free(dips);
    fftw_free(arrays);
    return ok;
}
