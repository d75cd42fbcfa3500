/* The standard headers and small helpers that every folder uses. */
#pragma once

#include "base/portable.h"

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define PRINTF_LIKE(format_at, first_at) __attribute__((format(printf, format_at, first_at)))

/* The build sets FAST_PATHS to 1 or 0. A fast path gives the bits of the plain code beside it, so a
   build with none is the reference. AVX2 and AVX512 mark code that is called only once the CPU is
   known to have them. */
#if FAST_PATHS && defined(__x86_64__)
#define MAY_USE_AVX2 1
#define AVX2 __attribute__((target("avx2,popcnt")))
#define AVX512 __attribute__((target("avx512f,avx512bw,avx512dq,avx512vl,bmi2,popcnt")))

static inline bool has_avx512(void)
{
    return __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
           __builtin_cpu_supports("avx512vl");
}
#else
#define MAY_USE_AVX2 0
#endif

/* Compiles a loop for each instruction set and picks one at load time. Such loops fix their own
   vector width and order of summation, so every version gives the same bits. */
#if MAY_USE_AVX2 && defined(__GLIBC__) && __GNUC__ >= 12
#define VECTORISED __attribute__((target_clones("arch=x86-64-v4", "avx2", "default")))
#elif MAY_USE_AVX2 && defined(__GLIBC__) && !defined(__clang__)
#define VECTORISED __attribute__((target_clones("avx2", "default")))
#else
#define VECTORISED
#endif

/* For the helpers of such a loop, so that each instruction set gets its own copy. */
#define ALWAYS_INLINE static inline __attribute__((always_inline))

#define PI 3.14159265358979323846
#define TWO_PI (2 * PI)

/* A relative error that a few operations on doubles stay well within. */
#define ROUNDING_ERROR 1e-12

enum { CACHE_LINE = 64, WIDEST_VECTOR = 8 /* doubles */ };

static inline size_t min_size(size_t a, size_t b)
{
    return a < b ? a : b;
}

static inline size_t max_size(size_t a, size_t b)
{
    return a > b ? a : b;
}

/* A loop over an array that is padded to this length has no remainder, which costs more. */
static inline size_t whole_vectors(size_t count)
{
    return (count + WIDEST_VECTOR - 1) / WIDEST_VECTOR * WIDEST_VECTOR;
}

/* Unlike fmin and fmax, these compile to one instruction. */
static inline double lesser(double a, double b)
{
    return a < b ? a : b;
}

static inline double greater(double a, double b)
{
    return a > b ? a : b;
}

static inline double clamp(double x, double low, double high)
{
    return lesser(greater(x, low), high);
}

static inline double square(double x)
{
    return x * x;
}

/* A positive ratio that is whole but for rounding stays that whole number. */
static inline double floor_tolerant(double ratio)
{
    return floor(ratio * (1 + ROUNDING_ERROR));
}

static inline double ceil_tolerant(double ratio)
{
    return ceil(ratio * (1 - ROUNDING_ERROR));
}
