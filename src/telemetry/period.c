#include "telemetry/period.h"

#include "base/array.h"
#include "signal/fft.h"

#include <math.h>

enum { MAX_LAG = 1 << 14, MAX_SIZE = 1 << 16 };
enum { PRESENT, VALUE, SQUARE, PARTS };

/* Half the mean squared change over each lag, summed a block at a time so that time and memory stay
   linear. Samples that are missing have weight 0. */
typedef struct {
    size_t size, lags;
    double *signal;
    double complex *parts[PARTS], *changes, *pairs;
} Variogram;

/* Adds the block that starts at a sample, and moves on to the first sample after it. */
static void add_block(Variogram *gram, fftw_plan forward, const Series *series, size_t *cursor,
                      double *values)
{
    const size_t length = gram->size - gram->lags;
    const Knot start = series->samples[*cursor];
    for (size_t i = 0; i < length; i++)
        values[i] = series_at(series, start.x + (double)i * series->interval, cursor) - start.y;
    ++*cursor;
    for (int part = 0; part < PARTS; part++) {
        for (size_t i = 0; i < gram->size; i++)
            gram->signal[i] = i >= length || isnan(values[i]) ? 0
                              : part == PRESENT               ? 1
                              : part == VALUE                 ? values[i]
                                                              : square(values[i]);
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

static bool measure(Variogram *gram, const Series *series, double *result)
{
    fftw_plan forward = fft_plan_forward(gram->size, gram->signal, gram->parts[0]);
    fftw_plan backward = fft_plan_backward(gram->size, gram->pairs, gram->signal);
    const bool ok = forward && backward;
    /* In a log that is nearly all gaps, blocks would be nearly empty; a few are enough. */
    size_t blocks = 4 * series->count / (gram->size - gram->lags) + 8;
    for (size_t cursor = 0; ok && cursor < series->count && blocks-- > 0;)
        add_block(gram, forward, series, &cursor, result);
    if (ok) {
        fftw_execute_dft_c2r(backward, gram->changes, gram->signal);
        memcpy(result, gram->signal, gram->lags * sizeof *result);
        fftw_execute(backward);
        for (size_t lag = 0; lag < gram->lags; lag++)
            result[lag] =
                gram->signal[lag] > 0.2 * gram->signal[0] ? result[lag] / gram->signal[lag] : NAN;
    }
    fft_plan_free(forward);
    fft_plan_free(backward);
    return ok;
}

/* For the caller to free; NULL if memory is short. */
static double *variogram_of(const Series *series, size_t *lags)
{
    const double span =
        (series->samples[series->count - 1].x - series->samples->x) / series->interval;
    Variogram gram = {.size = 64, .lags = *lags = min_size(series->count / 2 + 2, MAX_LAG)};
    while (gram.size < MAX_SIZE && (double)gram.size < span + 2 + (double)gram.lags)
        gram.size *= 2;
    while (gram.size < 2 * gram.lags)
        gram.size *= 2;
    const size_t bins = gram.size / 2 + 4; /* which keeps each part aligned */
    double complex *spectra = fftw_alloc_complex((PARTS + 2) * bins);
    double *result = malloc(gram.size * sizeof *result);
    gram.signal = fftw_alloc_real(gram.size);
    bool ok = spectra && result && gram.signal;
    if (ok) {
        memset(spectra, 0, (PARTS + 2) * bins * sizeof *spectra);
        for (size_t part = 0; part < PARTS; part++)
            gram.parts[part] = spectra + part * bins;
        gram.changes = spectra + PARTS * bins;
        gram.pairs = gram.changes + bins;
        ok = measure(&gram, series, result);
    }
    fftw_free(spectra);
    fftw_free(gram.signal);
    if (!ok)
        free(result);
    return ok ? result : NULL;
}

typedef struct {
    double lag, residue;
    double depth; /* the variance that repeating explains */
} Dip;

#define MOST_RESIDUE 0.7

/* A square wave's dip is a V, whose tip may lie between two lags. */
static size_t list_dips(const double *gram, size_t lags, double least, double most, Dip *dips)
{
    size_t count = 0;
    double sum = gram[1];
    for (size_t lag = 2; lag + 1 < lags; lag++) {
        const double before = gram[lag - 1], at = gram[lag], after = gram[lag + 1];
        const double mean = (sum += at) / ((double)lag + 0.5);
        if (!(at < before && at <= after && mean > 0))
            continue;
        const double tip = greater(at - fabs(before - after) / 2, 0);
        const double place = (double)lag + (before - after) / (2 * (greater(before, after) - at));
        if (tip < MOST_RESIDUE * mean && place >= least && place <= most)
            dips[count++] = (Dip){place, tip / mean, mean - tip};
    }
    return count;
}

/* Multiples of the period dip about as deep, and so does a rhythm of pauses. So take the first dip
   that matters at all, unless one of the next few is much deeper: then it is a ripple. */
static void choose(const Dip *dips, size_t count, double interval, Repetition *found)
{
    const Dip *deepest = dips, *chosen = NULL;
    for (const Dip *dip = dips; dip < dips + count; dip++)
        deepest = dip->depth > deepest->depth ? dip : deepest;
    for (const Dip *dip = dips; !chosen && dip < dips + count; dip++) {
        const Dip *later = dip + 1;
        while (later < dips + count && later->lag < 8.5 * dip->lag &&
               0.65 * later->depth <= dip->depth)
            later++;
        if (dip->depth >= 0.1 * deepest->depth &&
            (later == dips + count || later->lag >= 8.5 * dip->lag))
            chosen = dip;
    }
    if (!chosen)
        return;
    const Dip *slower = chosen;
    while (slower->depth < 0.8 * deepest->depth)
        slower++;
    /* Noise leaves several minima in one trough. */
    const double reach = 1.3 * chosen->lag;
    for (const Dip *dip = chosen; dip < dips + count && dip->lag < reach; dip++)
        chosen = dip->residue < chosen->residue ? dip : chosen;
    *found = (Repetition){chosen->lag * interval, chosen->residue,
                          chosen->depth < 0.5 * deepest->depth && slower->residue < 0.3
                              ? slower->lag * interval
                              : NAN};
}

bool find_repetition(const Series *series, double least, double most, Repetition *found)
{
    *found = (Repetition){NAN, NAN, NAN};
    size_t lags;
    double *gram = variogram_of(series, &lags);
    Dip *dips = gram ? malloc(lags * sizeof *dips) : NULL;
    const bool ok = dips != NULL;
    if (ok)
        choose(dips, list_dips(gram, lags, least / series->interval, most / series->interval, dips),
               series->interval, found);
    free(dips);
    free(gram);
    return ok;
}
