#include "assess/coherence.h"

/* Sums run in lanes, in a fixed order, so that they vectorise. */
typedef struct {
    float lanes[ORDER_LANES];
} LaneSums;

ALWAYS_INLINE double total_of(const LaneSums *sums)
{
    double total = 0;
    for (size_t k = 0; k < ORDER_LANES; k++)
        total += sums->lanes[k];
    return total;
}

ALWAYS_INLINE double mean_of(const float *a, size_t count)
{
    LaneSums sums = {{0}};
    for (size_t i = 0; i < count; i += ORDER_LANES)
        for (size_t k = 0; k < ORDER_LANES; k++)
            sums.lanes[k] += a[i + k];
    return total_of(&sums) / (double)count;
}

ALWAYS_INLINE double mean_product(const float *a, const float *b, size_t count)
{
    LaneSums sums = {{0}};
    for (size_t i = 0; i < count; i += ORDER_LANES)
        for (size_t k = 0; k < ORDER_LANES; k++)
            sums.lanes[k] += a[i + k] * b[i + k];
    return total_of(&sums) / (double)count;
}

VECTORISED void raw_phasors(const JobSamples *samples, size_t job, unsigned m, PhasorSeries *z)
{
    const float *x = samples->x + job * samples->count;
    for (size_t i = 0; i < samples->count; i++)
        z->re[i] = within_cycle((double)m * x[i]);
    phases_to_phasors(z->re, z->im, samples->count);
}

VECTORISED void job_phasors(const JobSamples *samples, size_t job, unsigned m, PhasorSeries *z)
{
    const size_t count = samples->count;
    raw_phasors(samples, job, m, z);
    const float re = (float)mean_of(z->re, count), im = (float)mean_of(z->im, count);
    for (size_t i = 0; i < count; i++) {
        z->re[i] -= re;
        z->im[i] -= im;
    }
}

VECTORISED void phasors_add(PhasorSeries *sum, float factor, const PhasorSeries *z, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        sum->re[i] += factor * z->re[i];
        sum->im[i] += factor * z->im[i];
    }
}

VECTORISED double phasors_mean_square(const PhasorSeries *z, size_t count)
{
    return mean_product(z->re, z->re, count) + mean_product(z->im, z->im, count);
}

VECTORISED double coherence(const PhasorSeries *z, const PhasorSeries *reference, size_t count)
{
    const double re =
        mean_product(z->re, reference->re, count) + mean_product(z->im, reference->im, count);
    const double im =
        mean_product(z->im, reference->re, count) - mean_product(z->re, reference->im, count);
    const double size = phasors_mean_square(reference, count);
    return size > 0 ? sqrt((square(re) + square(im)) / size) : 0;
}
