#include "dde/grid/due_scan.h"

#if MAY_USE_AVX2
#include <immintrin.h>

enum { LANES = 8 };

/* For each set of lanes, the lanes in it, in order. */
static _Alignas(16) BlockIndex members[1 << LANES][LANES];

__attribute__((constructor)) static void list_members(void)
{
    for (unsigned set = 0; set < COUNT_OF(members); set++)
        for (unsigned lane = 0, count = 0; lane < LANES; lane++)
            if (set >> lane & 1)
                members[set][count++] = (BlockIndex)lane;
}

/* Appends the members of the set, and returns the new end of the list. */
AVX2 ALWAYS_INLINE BlockIndex *append(BlockIndex *end, __m128i first, size_t set)
{
    _mm_storeu_si128((__m128i *)end,
                     _mm_add_epi16(first, _mm_load_si128((const __m128i *)members[set])));
    return end + __builtin_popcountl(set);
}

/* AVX2 compares only signed integers, so both sides have had their top bit flipped. */
AVX2 ALWAYS_INLINE size_t four_within(const Ticks *due, __m256i minus_from, __m256i span)
{
    const __m256i offset = _mm256_add_epi64(minus_from, _mm256_load_si256((const __m256i *)due));
    return (unsigned)_mm256_movemask_pd(_mm256_castsi256_pd(_mm256_cmpgt_epi64(span, offset)));
}

AVX2 static BlockIndex *scan_avx2(const Ticks *due, const BatchList *batches, Ticks from,
                                  Ticks until, BlockIndex *end)
{
    const __m256i minus_from = _mm256_set1_epi64x((int64_t)-from ^ INT64_MIN);
    const __m256i span = _mm256_set1_epi64x((int64_t)(until - from) ^ INT64_MIN);
#pragma GCC unroll 2
    for (size_t i = 0, count = batches->count; i < count; i++) {
        const Ticks *at = due + batches->firsts[i];
        __m128i first = _mm_set1_epi16((short)batches->firsts[i]);
        for (size_t half = 0; half < SIMD_BATCH; half += LANES) {
            end = append(end, first,
                         four_within(at + half, minus_from, span) +
                             16 * four_within(at + half + 4, minus_from, span));
            first = _mm_add_epi16(first, _mm_set1_epi16(LANES));
        }
    }
    return end;
}

AVX512 static BlockIndex *scan_avx512(const Ticks *due, const BatchList *batches, Ticks from,
                                      Ticks until, BlockIndex *end)
{
    const __m512i minus_from = _mm512_set1_epi64((int64_t)-from);
    const __m512i span = _mm512_set1_epi64((int64_t)(until - from));
    const __m512i lanes = _mm512_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
#pragma GCC unroll 2
    for (size_t i = 0, count = batches->count; i < count; i++) {
        const Ticks *at = due + batches->firsts[i];
        const __m512i jobs = _mm512_add_epi32(lanes, _mm512_set1_epi32(batches->firsts[i]));
        const __m512i low = _mm512_add_epi64(minus_from, _mm512_load_si512(at));
        const __m512i high = _mm512_add_epi64(minus_from, _mm512_load_si512(at + LANES));
        const __mmask16 set = _mm512_kunpackb(_mm512_cmplt_epu64_mask(high, span),
                                              _mm512_cmplt_epu64_mask(low, span));
        const __m512i packed = _mm512_mask_compress_epi32(jobs, set, jobs);
        _mm256_storeu_si256((__m256i *)end, _mm512_cvtepi32_epi16(packed));
        end += __builtin_popcount(set);
    }
    return end;
}
#endif

VECTORISED void list_all_batches(size_t jobs, BatchList *batches)
{
    batches->count = simd_batches(jobs);
    for (unsigned i = 0; i < (unsigned)simd_batches(jobs); i++)
        batches->firsts[i] = (BlockIndex)(i * SIMD_BATCH);
}

void due_scan(const Ticks *due, const BatchList *batches, Ticks from, Ticks until, DueList *list)
{
#if MAY_USE_AVX2
    if (__builtin_cpu_supports("avx2")) {
        const BlockIndex *end =
            (has_avx512() ? scan_avx512 : scan_avx2)(due, batches, from, until, list->jobs);
        list->count = (size_t)(end - list->jobs);
        return;
    }
#endif
    size_t found = 0;
    for (size_t i = 0; i < batches->count * SIMD_BATCH; i++) {
        const size_t job = batches->firsts[i / SIMD_BATCH] + i % SIMD_BATCH;
        list->jobs[found] = (BlockIndex)job;
        found += due[job] - from < until - from;
    }
    list->count = found;
}
