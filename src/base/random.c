#include "base/random.h"

#include "base/philox.h"

double random_uniform(uint64_t seed, Stream stream, size_t job, uint64_t iteration)
{
    return philox_uniform(seed, stream, job, iteration);
}

double random_normal(uint64_t seed, Stream stream, size_t job, uint64_t iteration)
{
    return normal_quantile(random_uniform(seed, stream, job, iteration));
}

#if MAY_USE_AVX2
#include <immintrin.h>

/* Compilers widen each word, and multiply all 64 bits. Here a word stays in the low half of its
   lane, and the high half is ignored. */
typedef uint64_t WordLanes
    __attribute__((vector_size(WIDEST_VECTOR * sizeof(uint64_t)), aligned(8)));
typedef double DoubleLanes __attribute__((vector_size(sizeof(WordLanes)), aligned(8)));
typedef WordLanes Multiply(WordLanes words, uint32_t factor);

AVX512 ALWAYS_INLINE WordLanes multiply_avx512(WordLanes words, uint32_t factor)
{
    return (WordLanes)_mm512_mul_epu32((__m512i)words, _mm512_set1_epi64(factor));
}

AVX2 ALWAYS_INLINE WordLanes multiply_avx2(WordLanes words, uint32_t factor)
{
    union {
        WordLanes whole;
        __m256i halves[2];
    } lanes = {words};
    lanes.halves[0] = _mm256_mul_epu32(lanes.halves[0], _mm256_set1_epi64x(factor));
    lanes.halves[1] = _mm256_mul_epu32(lanes.halves[1], _mm256_set1_epi64x(factor));
    return lanes.whole;
}

/* Returns how many draws it made. */
ALWAYS_INLINE size_t uniforms_by(Multiply *multiply, uint64_t seed, Stream stream,
                                 const Draws *draws, double *p)
{
    size_t i = 0;
    for (; i + WIDEST_VECTOR <= draws->count; i += WIDEST_VECTOR) {
        WordLanes a = (WordLanes){0} + (uint64_t)stream, b = *(const WordLanes *)(draws->job + i);
        WordLanes c = *(const WordLanes *)(draws->iteration + i), d = c >> 32;
#pragma GCC unroll 10
        for (uint64_t round = 0; round < PHILOX_ROUNDS; round++) {
            const WordLanes first = multiply(a, PHILOX_MULTIPLIER_0);
            const WordLanes second = multiply(c, PHILOX_MULTIPLIER_1);
            a = second >> 32 ^ b ^ (seed + round * PHILOX_KEY_STEP_0);
            c = first >> 32 ^ d ^ ((seed >> 32) + round * PHILOX_KEY_STEP_1);
            b = second;
            d = first;
        }
        const WordLanes bits = (a << 32 | (b & UINT32_MAX)) >> 12;
        *(DoubleLanes *)(p + i) = ((DoubleLanes)(bits | TWO_TO_52_BITS) - (0x1p52 - 0.5)) * 0x1p-52;
    }
    return i;
}

AVX512 static size_t uniforms_avx512(uint64_t seed, Stream stream, const Draws *draws, double *p)
{
    return uniforms_by(multiply_avx512, seed, stream, draws, p);
}

AVX2 static size_t uniforms_avx2(uint64_t seed, Stream stream, const Draws *draws, double *p)
{
    return uniforms_by(multiply_avx2, seed, stream, draws, p);
}
#endif

_Static_assert(MAX_DRAWS <= UINT8_MAX, "a byte holds a place in a batch");

/* A tail costs three times as much as the centre and takes one draw in seven, so those are set
   apart and found together. */
VECTORISED void random_normals(uint64_t seed, Stream stream, const Draws *draws, double *restrict z)
{
    _Alignas(CACHE_LINE) double p[MAX_DRAWS], tail[MAX_DRAWS + WIDEST_VECTOR];
    _Alignas(CACHE_LINE) size_t is_in_tail[MAX_DRAWS];
    uint8_t tail_places[MAX_DRAWS] = {0};
    size_t tails = 0;
    size_t made = 0;
#if MAY_USE_AVX2
    if (__builtin_cpu_supports("avx2"))
        made = (has_avx512() ? uniforms_avx512 : uniforms_avx2)(seed, stream, draws, p);
#endif
    for (size_t i = made; i < draws->count; i++)
        p[i] = philox_uniform(seed, stream, draws->job[i], draws->iteration[i]);
    for (size_t i = 0; i < draws->count; i++) {
        z[i] = central_normal_quantile(p[i]);
        is_in_tail[i] = is_in_normal_tail(p[i]);
    }
#pragma GCC unroll 4
    for (size_t i = 0; i < draws->count; i++) {
        tail_places[tails] = (uint8_t)i;
        tails += is_in_tail[i];
    }
    for (size_t i = 0; i < tails; i++)
        tail[i] = p[tail_places[i]];
    for (size_t i = 0; i < WIDEST_VECTOR; i++)
        tail[tails + i] = 0.01;
    for (size_t i = 0; i < whole_vectors(tails); i++)
        tail[i] = tail_normal_quantile(tail[i]);
    for (size_t i = 0; i < tails; i++)
        z[tail_places[i]] = tail[i];
}

void random_ranks(uint64_t seed, Stream stream, double *ranks, size_t count)
{
    /* Fisher and Yates's shuffle, inside out. */
    for (size_t i = 0; i < count; i++) {
        const size_t place = (size_t)(random_uniform(seed, stream, i, 0) * (double)(i + 1));
        if (place < i)
            ranks[i] = ranks[place];
        ranks[min_size(place, i)] = (double)i;
    }
}
