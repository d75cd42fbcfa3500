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
    const Floats sine =
        t * (3.14159258F +
             u * (-5.16770688F + u * (2.55003138F + u * (-0.59804517F + u * 0.0772201216F))));
    const Floats cosine =
        1 + u * (-4.93479552F + u * (4.05845134F + u * (-1.33209385F + u * 0.220080628F)));
    const Floats twice_sine = sine + sine;
    return (Phasors){1 - twice_sine * sine, twice_sine * cosine};
}

ALWAYS_INLINE Phasors times(Phasors a, Phasors b)
{
    return (Phasors){a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

ALWAYS_INLINE Phasors plus(Phasors a, Phasors b)
{
    return (Phasors){a.re + b.re, a.im + b.im};
}

ALWAYS_INLINE Floats load(const float *values)
{
    Floats lanes;
    memcpy(&lanes, values, sizeof lanes);
    return lanes;
}

ALWAYS_INLINE float total(Floats v)
{
    return ((v[0] + v[4]) + (v[2] + v[6])) + ((v[1] + v[5]) + (v[3] + v[7]));
}

ALWAYS_INLINE void add_total(double complex *sum, Phasors lanes)
{
    *sum += total(lanes.re) + total(lanes.im) * I;
}

VECTORISED void order_add(const float *theta, const float *weight, size_t count, size_t harmonics,
                          double complex *sums)
{
    const size_t groups = (count + ORDER_LANES - 1) / ORDER_LANES;
    Phasors first[ORDER_BATCH / ORDER_LANES], term[ORDER_BATCH / ORDER_LANES];
    Phasors sum = {{0}, {0}};
    for (size_t i = 0; i < groups; i++) {
        const Floats w = load(weight + ORDER_LANES * i);
        const Phasors z = first[i] = phasors_at(load(theta + ORDER_LANES * i));
        term[i] = (Phasors){w * z.re, w * z.im};
        sum = plus(sum, term[i]);
    }
    add_total(&sums[0], sum);

    /* Three more harmonics a pass is what the registers hold. */
    for (size_t m = 1; m < harmonics; m += 3) {
        Phasors more[3] = {{{0}, {0}}};
        for (size_t i = 0; i < groups; i++) {
            Phasors power = term[i];
            for (size_t k = 0; k < 3; k++) {
                power = times(power, first[i]);
                more[k] = plus(more[k], power);
            }
            term[i] = power;
        }
        for (size_t k = 0; k < 3 && m + k < harmonics; k++)
            add_total(&sums[m + k], more[k]);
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
