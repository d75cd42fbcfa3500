#include "signal/order.h"

#include <math.h>
#include <string.h>

/* Single precision is twice as wide and needs half the terms, which matters because measuring a
   job would otherwise cost as much as simulating it. */
typedef float Floats __attribute__((vector_size(ORDER_LANES * sizeof(float))));

typedef struct {
    Floats re, im;
} Phasors;

/* e^(2 pi i t) for |t| <= 1/2: minimax polynomials for half the angle, then one doubling. */
ALWAYS_INLINE Phasors phasors_at(Floats t)
{
    const Floats u = t * t;
    const Floats sine = t * (3.14159258F + u * (-5.16770688F + u * (2.55003138F + u * (-0.59804517F + u * 0.0772201216F))));
    const Floats cosine = 1 + u * (-4.93479552F + u * (4.05845134F + u * (-1.33209385F + u * 0.220080628F)));
    const Floats twice_sine = sine + sine;
    return (Phasors){1 - twice_sine * sine, twice_sine * cosine};
}

ALWAYS_INLINE double complex total(Phasors sum)
{
    double re = 0, im = 0;
    for (int lane = 0; lane < ORDER_LANES; lane++) {
        re += sum.re[lane];
        im += sum.im[lane];
    }
    return CMPLX(re, im);
}

VECTORISED void order_add(const float *theta, const float *weight, size_t count, size_t harmonics,
                          double complex *sums)
{
    const size_t groups = (count + ORDER_LANES - 1) / ORDER_LANES;
    Phasors first[ORDER_BATCH / ORDER_LANES], term[ORDER_BATCH / ORDER_LANES];
    Phasors sum = {{0}, {0}};
    for (size_t i = 0; i < groups; i++) {
        Floats t, w;
        memcpy(&t, theta + ORDER_LANES * i, sizeof t);
        memcpy(&w, weight + ORDER_LANES * i, sizeof w);
        const Phasors z = first[i] = phasors_at(t);
        term[i] = (Phasors){w * z.re, w * z.im};
        sum = (Phasors){sum.re + term[i].re, sum.im + term[i].im};
    }
    sums[0] += total(sum);
    for (size_t m = 1; m < harmonics; m++) {
        sum = (Phasors){{0}, {0}};
#pragma GCC unroll 4
        for (size_t i = 0; i < groups; i++) {
            const Phasors a = term[i], z = first[i];
            term[i] = (Phasors){a.re * z.re - a.im * z.im, a.re * z.im + a.im * z.re};
            sum = (Phasors){sum.re + term[i].re, sum.im + term[i].im};
        }
        sums[m] += total(sum);
    }
}

void track_add(Track *track, double r)
{
    const size_t half = track->expected / 2;
    if (track->count < half)
        track->half_sum[0] += r;
    else if (track->count >= track->expected - half)
        track->half_sum[1] += r;
    const double surprise = r - track->mean;
    track->mean += surprise / (double)++track->count;
    track->squares += surprise * (r - track->mean);
}

double track_std(const Track *track)
{
    return sqrt(track->squares / (double)track->count);
}

double track_drift(const Track *track)
{
    const size_t half = max_size(track->expected / 2, 1);
    return (track->half_sum[1] - track->half_sum[0]) / (double)half;
}

bool track_unsettled(const Track *track, double order_floor)
{
    return fabs(track_drift(track)) > 0.01 + lesser(order_floor, 0.1);
}
