#include "dde/grid/due_scan.h"

#if MAY_USE_AVX2
#include <immintrin.h>

enum { LANES = 8 };

/* Packing two vectors of comparisons into one leaves the jobs in these lanes. */
static const unsigned lane_of_job[LANES] = {0, 1, 4, 5, 2, 3, 6, 7};

/* For each set of lanes, the jobs in it, in order. */
static _Alignas(16) BlockIndex members[1 << LANES][LANES];

__attribute__((constructor)) static void list_members(void)
{
    for (unsigned set = 0; set < COUNT_OF(members); set++)
        for (unsigned job = 0, count = 0; job < LANES; job++)
            if (set >> lane_of_job[job] & 1)
                members[set][count++] = (BlockIndex)job;
}

/* AVX2 compares only signed integers, so both sides have had their top bit flipped. */
AVX2 static __m256 four_within(const Ticks *due, __m256i minus_from, __m256i span)
{
    const __m256i offset = _mm256_add_epi64(minus_from, _mm256_loadu_si256((const __m256i *)due));
    return _mm256_castsi256_ps(_mm256_cmpgt_epi64(span, offset));
}

AVX2 static size_t scan_avx2(const Ticks *due, const BatchList *batches, Ticks from, Ticks until,
                             BlockIndex *jobs)
{
    const __m256i minus_from = _mm256_set1_epi64x((int64_t)-from ^ INT64_MIN);
    const __m256i span = _mm256_set1_epi64x((int64_t)(until - from) ^ INT64_MIN);
    size_t found = 0;
#pragma GCC unroll 2
    for (size_t i = 0, count = batches->count; i < count; i++) {
        const size_t batch = batches->firsts[i];
        __m128i first = _mm_set1_epi16((short)batch);
        for (size_t half = 0; half < SIMD_BATCH; half += LANES) {
            const Ticks *at = due + batch + half;
            const unsigned set = (unsigned)_mm256_movemask_ps(_mm256_shuffle_ps(
                four_within(at, minus_from, span), four_within(at + 4, minus_from, span), 0x88));
            _mm_storeu_si128((__m128i *)(jobs + found),
                             _mm_add_epi16(first, _mm_load_si128((const __m128i *)members[set])));
            found += (size_t)__builtin_popcountl(set);
            first = _mm_add_epi16(first, _mm_set1_epi16(LANES));
        }
    }
    return found;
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
        list->count = scan_avx2(due, batches, from, until, list->jobs);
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
