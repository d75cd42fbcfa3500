/* The generator behind random.h, for loops and kernels that need it inline. */
#pragma once

#include "base/elementary.h"

#ifdef __OPENCL_C_VERSION__
#define UNROLL_ROUNDS _Pragma("unroll")
#else
#define UNROLL_ROUNDS _Pragma("GCC unroll 10")
#endif

typedef struct {
    uint32_t a, b, c, d;
} Words;

/* Each round multiplies two words by the first pair, and adds the second pair to the key. */
#define PHILOX_MULTIPLIER_0 0xD2511F53U
#define PHILOX_MULTIPLIER_1 0xCD9E8D57U
#define PHILOX_KEY_STEP_0 0x9E3779B9U
#define PHILOX_KEY_STEP_1 0xBB67AE85U
enum { PHILOX_ROUNDS = 10 };

/* Philox4x32-10 (Salmon, Moraes, Dror and Shaw 2011). */
ALWAYS_INLINE Words philox(uint64_t key, Words words)
{
    uint32_t key0 = (uint32_t)key, key1 = (uint32_t)(key >> 32);
    UNROLL_ROUNDS
    for (int round = 0; round < PHILOX_ROUNDS; round++) {
        const uint64_t first = (uint64_t)PHILOX_MULTIPLIER_0 * words.a;
        const uint64_t second = (uint64_t)PHILOX_MULTIPLIER_1 * words.c;
        words = (Words){.a = (uint32_t)(second >> 32) ^ words.b ^ key0,
                        .b = (uint32_t)second,
                        .c = (uint32_t)(first >> 32) ^ words.d ^ key1,
                        .d = (uint32_t)first};
        key0 += PHILOX_KEY_STEP_0;
        key1 += PHILOX_KEY_STEP_1;
    }
    return words;
}

ALWAYS_INLINE double philox_uniform(uint64_t seed, uint32_t stream, uint64_t job,
                                    uint64_t iteration)
{
    const Words words = philox(
        seed, (Words){stream, (uint32_t)job, (uint32_t)iteration, (uint32_t)(iteration >> 32)});
    const uint64_t bits = ((uint64_t)words.a << 32 | words.b) >> 12;
    return (whole_to_double(bits) + 0.5) * 0x1p-52;
}
