/* Four doubles at a time, in the compiler's portable vector type. */
#pragma once

#include "base/array.h"

#include <complex.h>

enum { LANES = 4 };

typedef double Lanes __attribute__((vector_size(LANES * sizeof(double))));
typedef int64_t LaneBits __attribute__((vector_size(sizeof(Lanes))));

ALWAYS_INLINE Lanes lanes_load(const double *values)
{
    Lanes lanes;
    memcpy(&lanes, values, sizeof lanes);
    return lanes;
}

ALWAYS_INLINE void lanes_store(double *values, Lanes lanes)
{
    memcpy(values, &lanes, sizeof lanes);
}

ALWAYS_INLINE double lanes_sum(Lanes lanes)
{
    return (lanes[0] + lanes[1]) + (lanes[2] + lanes[3]);
}

ALWAYS_INLINE Lanes lanes_lesser(Lanes a, Lanes b)
{
    const LaneBits is_less = a < b;
    return (Lanes)(((LaneBits)a & is_less) | ((LaneBits)b & ~is_less));
}

ALWAYS_INLINE Lanes lanes_greater(Lanes a, Lanes b)
{
    return -lanes_lesser(-a, -b);
}

/* Adding this pushes a double's fraction out of its significand. */
#define ROUNDER 0x1.8p52

ALWAYS_INLINE Lanes lanes_round(Lanes x)
{
    return (x + ROUNDER) - ROUNDER;
}

/* e^x to 1e-14, for x clamped to 300 either way: a power of two times Taylor's series. */
ALWAYS_INLINE Lanes lanes_exp(Lanes x)
{
    const double ln2 = 0.69314718055994530942;
    x = lanes_lesser(lanes_greater(x, (Lanes){0} - 300), (Lanes){0} + 300);
    const Lanes shifted = x * (1 / ln2) + (ROUNDER + 1023);
    const Lanes a = x - (shifted - (ROUNDER + 1023)) * ln2, a2 = a * a, a4 = a2 * a2;
    const Lanes low = (1 + a) + a2 * (1.0 / 2 + a * (1.0 / 6));
    const Lanes middle = (1.0 / 24 + a * (1.0 / 120)) + a2 * (1.0 / 720 + a * (1.0 / 5040));
    const Lanes high =
        (1.0 / 40320 + a * (1.0 / 362880)) + a2 * (1.0 / 3628800 + a * (1.0 / 39916800));
    return (low + a4 * (middle + a4 * high)) * (Lanes)(((LaneBits)shifted & 2047) << 52);
}

static inline size_t whole_lanes(size_t count)
{
    return (count + LANES - 1) / LANES * LANES;
}

typedef struct {
    Lanes re, im;
} Phasors;

ALWAYS_INLINE Phasors phasors_times(Phasors a, Phasors b)
{
    return (Phasors){a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

ALWAYS_INLINE Phasors phasors_of(double complex z)
{
    return (Phasors){(Lanes){0} + creal(z), (Lanes){0} + cimag(z)};
}

ALWAYS_INLINE Phasors phasors_plus(Phasors a, Phasors b)
{
    return (Phasors){a.re + b.re, a.im + b.im};
}

ALWAYS_INLINE Phasors phasors_scaled(Phasors a, Lanes factor)
{
    return (Phasors){a.re * factor, a.im * factor};
}

ALWAYS_INLINE Lanes phasors_norm(Phasors a)
{
    return a.re * a.re + a.im * a.im;
}

ALWAYS_INLINE double complex phasors_sum(Phasors a)
{
    return lanes_sum(a.re) + lanes_sum(a.im) * I;
}

/* e^(2 pi i cycles), to 3e-13. A library's sine would cost a call, a general range reduction, and
   bits that depend on the instruction set. Here the range is reduced exactly, Taylor's series
   gives a quarter of the angle, and two doublings the rest. */
ALWAYS_INLINE Phasors phasors_at(Lanes cycles)
{
    const Lanes a = (cycles - lanes_round(cycles)) * (PI / 2);
    const Lanes a2 = a * a, a4 = a2 * a2, a8 = a4 * a4;
    const Lanes sine =
        a * ((1 - a2 * (1.0 / 6)) + a4 * (1.0 / 120 - a2 * (1.0 / 5040)) +
             a8 * ((1.0 / 362880 - a2 * (1.0 / 39916800)) + a4 * (1.0 / 6227020800)));
    const Lanes cosine = (1 - a2 * (1.0 / 2)) + a4 * (1.0 / 24 - a2 * (1.0 / 720)) +
                         a8 * ((1.0 / 40320 - a2 * (1.0 / 3628800)) +
                               a4 * (1.0 / 479001600 - a2 * (1.0 / 87178291200)));
    const Lanes half_sine = 2 * sine * cosine, half_cosine = 1 - 2 * sine * sine;
    return (Phasors){1 - 2 * half_sine * half_sine, 2 * half_sine * half_cosine};
}
