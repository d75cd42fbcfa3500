/* exp, log, the normal quantile and the phasor. A library's would cost a call each, and have bits
   that depend on the library. These are plain arithmetic with no branch, so a loop over them
   vectorises, and gives the same bits on any processor. The first three are right to a few units in
   the last place. */
#pragma once

#include "base/common.h"

typedef union {
    double value;
    uint64_t bits;
} DoubleBits;

/* From 2^52 on, a double's significand is a whole number. That gives conversions which vectorise,
   where AVX2 has none for 64-bit integers. They hold below 2^52. */
#define TWO_TO_52_BITS UINT64_C(0x4330000000000000)

ALWAYS_INLINE double whole_to_double(uint64_t whole)
{
    return (DoubleBits){.bits = whole | TWO_TO_52_BITS}.value - 0x1p52;
}

ALWAYS_INLINE uint64_t nearest_whole(double x)
{
    return (DoubleBits){.value = x + 0x1p52}.bits ^ TWO_TO_52_BITS;
}

/* The first part has so few bits that its product with any exponent is exact. */
#define LN2_HIGH 0x1.62e42feep-1
#define LN2_LOW 0x1.a39ef35793c76p-33

enum { EXPONENT_BIAS = 1023, SIGNIFICAND_BITS = 52 };

/* c[0] + c[1] x + ... + c[7] x^7. Estrin's scheme keeps the chain of dependent operations short. */
ALWAYS_INLINE double polynomial_of_degree_7(const double c[8], double x)
{
    const double x2 = x * x;
    return ((c[0] + c[1] * x) + x2 * (c[2] + c[3] * x)) +
           x2 * x2 * ((c[4] + c[5] * x) + x2 * (c[6] + c[7] * x));
}

/* A power of two times Taylor's series. x is clamped to 700 either way. */
ALWAYS_INLINE double plain_exp(double x)
{
    CONSTANT_TABLE double from_sixth[8] = {1.0 / 720,       1.0 / 5040,      1.0 / 40320,
                                           1.0 / 362880,    1.0 / 3628800,   1.0 / 39916800,
                                           1.0 / 479001600, 1.0 / 6227020800};
    x = clamp(x, -700, 700);
    const uint64_t exponent = nearest_whole(x * M_LOG2E + EXPONENT_BIAS);
    const double doublings = whole_to_double(exponent) - EXPONENT_BIAS;
    const double a = (x - doublings * LN2_HIGH) - doublings * LN2_LOW, a2 = a * a;
    const double from_second = (1.0 / 2 + a * (1.0 / 6)) + a2 * (1.0 / 24 + a * (1.0 / 120)) +
                               a2 * a2 * polynomial_of_degree_7(from_sixth, a);
    return (1 + (a + a2 * from_second)) * (DoubleBits){.bits = exponent << SIGNIFICAND_BITS}.value;
}

/* For a positive, normal x. It is a power of two times some m near 1, and log m is the series of
   2 artanh s, with s = (m - 1) / (m + 1). */
ALWAYS_INLINE double plain_log(double x)
{
    CONSTANT_TABLE double from_fifth[8] = {2.0 / 5,  2.0 / 7,  2.0 / 9,  2.0 / 11,
                                           2.0 / 13, 2.0 / 15, 2.0 / 17, 2.0 / 19};
    const uint64_t exponent = (DoubleBits){.value = x * M_SQRT2}.bits >> SIGNIFICAND_BITS;
    const uint64_t scale = (exponent - EXPONENT_BIAS) << SIGNIFICAND_BITS;
    const double m = (DoubleBits){.bits = (DoubleBits){.value = x}.bits - scale}.value;
    const double doublings = whole_to_double(exponent) - EXPONENT_BIAS;
    const double s = (m - 1) / (m + 1), s2 = s * s;
    const double from_third = s * s2 * (2.0 / 3 + s2 * polynomial_of_degree_7(from_fifth, s2));
    return doublings * LN2_HIGH + (2 * s + (from_third + doublings * LN2_LOW));
}

static inline bool is_small_whole(double exponent)
{
    return exponent <= 8 && exponent == (int)exponent;
}

/* For a positive x, and an exponent of at least 0. */
ALWAYS_INLINE double plain_pow(double x, double exponent)
{
    if (!is_small_whole(exponent))
        return plain_exp(exponent * plain_log(x));
    double power = 1;
    for (int factors = 0; factors < (int)exponent; factors++)
        power *= x;
    return power;
}

/* The normal quantile is a ratio of polynomials in each of three ranges. The coefficients are those
   of Wichura (1988), Algorithm AS 241. */
typedef struct {
    double above[8], below[8];
} Rational;

ALWAYS_INLINE double rational_at(const Rational *ratio, double x)
{
    return polynomial_of_degree_7(ratio->above, x) / polynomial_of_degree_7(ratio->below, x);
}

ALWAYS_INLINE bool is_in_normal_tail(double p)
{
    return fabs(p - 0.5) > 0.425;
}

ALWAYS_INLINE double central_normal_quantile(double p)
{
    CONSTANT_TABLE Rational central = {
        .above = {3.3871328727963665, 133.14166789178438, 1971.5909503065513, 13731.69376550946,
                  45921.95393154987, 67265.7709270087, 33430.57558358813, 2509.0809287301227},
        .below = {1.0, 42.31333070160091, 687.1870074920579, 5394.196021424751, 21213.794301586597,
                  39307.89580009271, 28729.085735721943, 5226.495278852854},
    };
    return (p - 0.5) * rational_at(&central, 0.180625 - square(p - 0.5));
}

ALWAYS_INLINE double tail_normal_quantile(double p)
{
    CONSTANT_TABLE Rational near = {
        .above = {1.4234371107496835, 4.630337846156546, 5.769497221460691, 3.6478483247632045,
                  1.2704582524523684, 0.2417807251774506, 0.022723844989269184,
                  0.0007745450142783414},
        .below = {1.0, 2.053191626637759, 1.6763848301838038, 0.6897673349851, 0.14810397642748008,
                  0.015198666563616457, 0.0005475938084995345, 1.0507500716444169e-09},
    };
    CONSTANT_TABLE Rational far = {
        .above = {6.657904643501103, 5.463784911164114, 1.7848265399172913, 0.29656057182850487,
                  0.026532189526576124, 0.0012426609473880784, 2.7115555687434876e-05,
                  2.0103343992922881e-07},
        .below = {1.0, 0.599832206555888, 0.1369298809227358, 0.014875361290850615,
                  0.0007868691311456133, 1.8463183175100548e-05, 1.421511758316446e-07,
                  2.0442631033899397e-15},
    };
    const double r = sqrt(-plain_log(lesser(p, 1 - p)));
    const double near_size = rational_at(&near, r - 1.6), far_size = rational_at(&far, r - 5);
    return copysign(r <= 5 ? near_size : far_size, p - 0.5);
}

/* For p strictly between 0 and 1. */
ALWAYS_INLINE double normal_quantile(double p)
{
    return is_in_normal_tail(p) ? tail_normal_quantile(p) : central_normal_quantile(p);
}

typedef struct {
    double re, im;
} Phasor;

/* e^(2 pi i cycles), to 3e-13. The range is reduced exactly, Taylor's series gives the sine of a
   quarter of the angle and its cosine, and two doublings the rest. */
ALWAYS_INLINE Phasor phasor_at(double cycles)
{
    const double rounder = 0x1.8p52; /* adding it pushes the fraction out of the significand */
    const double a = (cycles - ((cycles + rounder) - rounder)) * (PI / 2);
    const double a2 = a * a, a4 = a2 * a2, a8 = a4 * a4;
    const double sine =
        a * ((1 - a2 * (1.0 / 6)) + a4 * (1.0 / 120 - a2 * (1.0 / 5040)) +
             a8 * ((1.0 / 362880 - a2 * (1.0 / 39916800)) + a4 * (1.0 / 6227020800)));
    const double cosine = (1 - a2 * (1.0 / 2)) + a4 * (1.0 / 24 - a2 * (1.0 / 720)) +
                          a8 * ((1.0 / 40320 - a2 * (1.0 / 3628800)) +
                                a4 * (1.0 / 479001600 - a2 * (1.0 / 87178291200)));
    const double half_sine = 2 * sine * cosine, half_cosine = 1 - 2 * sine * sine;
    return (Phasor){1 - 2 * half_sine * half_sine, 2 * half_sine * half_cosine};
}
