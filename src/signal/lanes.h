/* Four doubles at a time, in the compiler's portable vector type. */
#pragma once

#include "base/common.h"

#include <string.h>

enum { LANES = 4 };

typedef double Lanes __attribute__((vector_size(LANES * sizeof(double))));

/* Always inlined, so that each instruction set of a VECTORISED caller gets its own copy. */
#define LANEWISE static inline __attribute__((always_inline))

LANEWISE Lanes lanes_load(const double *values)
{
    Lanes lanes;
    memcpy(&lanes, values, sizeof lanes);
    return lanes;
}

LANEWISE void lanes_store(double *values, Lanes lanes)
{
    memcpy(values, &lanes, sizeof lanes);
}

LANEWISE double lanes_sum(Lanes lanes)
{
    return (lanes[0] + lanes[1]) + (lanes[2] + lanes[3]);
}

static inline size_t whole_lanes(size_t count)
{
    return (count + LANES - 1) / LANES * LANES;
}

typedef struct {
    Lanes re, im;
} Phasors;

LANEWISE Phasors phasors_times(Phasors a, Phasors b)
{
    return (Phasors){a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

/* e^(2 pi i cycles), to 3e-13. A library's sine would cost a call, a general range reduction, and
   bits that depend on the instruction set. Here the range is reduced exactly, Taylor's series
   gives a quarter of the angle, and two doublings the rest. */
LANEWISE Phasors phasors_at(Lanes cycles)
{
    const double rounder = 0x1.8p52;
    const Lanes a = (cycles - ((cycles + rounder) - rounder)) * (PI / 2);
    const Lanes a2 = a * a, a4 = a2 * a2, a8 = a4 * a4;
    const Lanes sine = a * ((1 - a2 * (1.0 / 6)) + a4 * (1.0 / 120 - a2 * (1.0 / 5040)) +
                            a8 * ((1.0 / 362880 - a2 * (1.0 / 39916800)) + a4 * (1.0 / 6227020800)));
    const Lanes cosine = (1 - a2 * (1.0 / 2)) + a4 * (1.0 / 24 - a2 * (1.0 / 720)) +
                         a8 * ((1.0 / 40320 - a2 * (1.0 / 3628800)) +
                               a4 * (1.0 / 479001600 - a2 * (1.0 / 87178291200)));
    const Lanes half_sine = 2 * sine * cosine, half_cosine = 1 - 2 * sine * sine;
    return (Phasors){1 - 2 * half_sine * half_sine, 2 * half_sine * half_cosine};
}
