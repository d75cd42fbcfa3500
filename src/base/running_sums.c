#include "base/running_sums.h"

#if MAY_USE_AVX2
#include <immintrin.h>

/* Within a vector, each lane takes in the lane before it, then the two before those, then four. */
AVX512 static void sums_avx512(uint64_t start, const uint64_t *terms, size_t count, uint64_t *sums)
{
    const __m512i zero = _mm512_setzero_si512(), last_lane = _mm512_set1_epi64(WIDEST_VECTOR - 1);
    __m512i before = _mm512_set1_epi64((int64_t)start);
    for (size_t i = 0; i < count; i += WIDEST_VECTOR) {
        __m512i own = _mm512_loadu_si512(terms + i);
        own = _mm512_add_epi64(own, _mm512_alignr_epi64(own, zero, WIDEST_VECTOR - 1));
        own = _mm512_add_epi64(own, _mm512_alignr_epi64(own, zero, WIDEST_VECTOR - 2));
        own = _mm512_add_epi64(own, _mm512_alignr_epi64(own, zero, WIDEST_VECTOR - 4));
        _mm512_storeu_si512(sums + i, _mm512_add_epi64(before, own));
        before = _mm512_add_epi64(before, _mm512_permutexvar_epi64(last_lane, own));
    }
}
#endif

void running_sums(uint64_t start, const uint64_t *terms, size_t count, uint64_t *sums)
{
#if MAY_USE_AVX2
    if (has_avx512() && count > 1) {
        sums_avx512(start, terms, count, sums);
        return;
    }
#endif
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        start += terms[i];
        sums[i] = start;
    }
}
