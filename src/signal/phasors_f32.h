/* The terms of order.h's sums, which the CPU takes a vector at a time and the kernel one by one. */
#pragma once

#include "base/common.h"

enum { ORDER_LANES = 8 };

/* Single precision is twice as wide and needs half the terms, which matters because measuring a
   job would otherwise cost as much as simulating it. */
#ifdef __OPENCL_C_VERSION__
typedef float Floats;
#else
typedef float Floats __attribute__((vector_size(ORDER_LANES * sizeof(float))));
#endif

typedef struct {
    Floats re, im;
} PhasorsF32;

/* e^(2 pi i t) for |t| <= 1/2: minimax polynomials for half the angle, then one doubling. Estrin's
   scheme keeps the chain of dependent operations short. */
ALWAYS_INLINE PhasorsF32 phasors_at(Floats t)
{
    const Floats u = t * t, v = u * u;
    const Floats sine = t * ((3.14159258F + u * -5.16770688F) +
                             v * (2.55003138F + u * -0.59804517F + v * 0.0772201216F));
    const Floats twice_cosine =
        (2 + u * -9.86959104F) + v * (8.11690268F + u * -2.6641877F + v * 0.440161256F);
    return (PhasorsF32){1 - (sine + sine) * sine, sine * twice_cosine};
}

ALWAYS_INLINE PhasorsF32 phasor_product(PhasorsF32 a, PhasorsF32 b)
{
    return (PhasorsF32){a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

ALWAYS_INLINE PhasorsF32 phasor_square(PhasorsF32 z)
{
    return (PhasorsF32){z.re * z.re - z.im * z.im, (z.re + z.re) * z.im};
}

/* From x to theta, for two stages: where the first ends, and the slope in each. */
typedef struct {
    float edge, before, after;
} ThetaMap;

ALWAYS_INLINE float mapped_theta(ThetaMap map, float x)
{
    return x < map.edge ? x * map.before : 1 - (1 - x) * map.after;
}
