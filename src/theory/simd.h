/* Four doubles at a time, in the compiler's portable vector type. */
#pragma once

#include "base/array.h"
#include "base/elementary.h"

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

/* For x clamped to 300 either way, so that a square cannot overflow. */
ALWAYS_INLINE Lanes lanes_exp(Lanes x)
{
    double values[LANES];
    memcpy(values, &x, sizeof x);
#pragma GCC unroll 1
    for (size_t lane = 0; lane < LANES; lane++)
        values[lane] = plain_exp(clamp(values[lane], -300, 300));
    return lanes_load(values);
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

ALWAYS_INLINE Phasors phasors_at(Lanes cycles)
{
    double phase[LANES], re[LANES], im[LANES];
    memcpy(phase, &cycles, sizeof cycles);
#pragma GCC unroll 1
    for (size_t lane = 0; lane < LANES; lane++) {
        const Phasor own = phasor_at(phase[lane]);
        re[lane] = own.re;
        im[lane] = own.im;
    }
    return (Phasors){lanes_load(re), lanes_load(im)};
}
