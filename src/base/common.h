/* Small helpers that every folder uses. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define PRINTF_LIKE(format_at, first_at) __attribute__((format(printf, format_at, first_at)))

/* Compiles a loop for each instruction set and picks one at load time. Such loops fix their own
   vector width and order of summation, so every version gives the same bits. */
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__)
#define VECTORISED __attribute__((target_clones("avx2", "default")))
#else
#define VECTORISED
#endif

/* For code that is called only once the CPU is known to have it. */
#define AVX2 __attribute__((target("avx2,popcnt")))

/* For the helpers of such a loop, so that each instruction set gets its own copy. */
#define ALWAYS_INLINE static inline __attribute__((always_inline))

#define PI 3.14159265358979323846
#define TWO_PI (2 * PI)

static inline size_t min_size(size_t a, size_t b)
{
    return a < b ? a : b;
}

static inline size_t max_size(size_t a, size_t b)
{
    return a > b ? a : b;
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
