#include "dde/sift.h"

void sift_some(const Ticks *due, const Agenda *candidates, Ticks base, Ticks limit, Agenda *agenda)
{
    size_t found = 0;
    for (size_t i = 0; i < candidates->count; i++) {
        const Slot slot = agenda->slots[found] = candidates->slots[i];
        found += due[slot] - base < limit;
    }
    agenda->count = found;
}

#if defined(__x86_64__)
#include <immintrin.h>

#define AVX2 __attribute__((target("avx2,popcnt")))

/* Packing two vectors of comparisons into one leaves the jobs in these lanes. */
static const unsigned lane_of_job[SIFT_LANES] = {0, 1, 4, 5, 2, 3, 6, 7};

/* For each set of lanes, the jobs in it, in order. */
static _Alignas(16) Slot members[1 << SIFT_LANES][SIFT_LANES];

__attribute__((constructor)) static void list_members(void)
{
    for (unsigned set = 0; set < COUNT_OF(members); set++)
        for (unsigned job = SIFT_LANES, rest = (unsigned)__builtin_popcount(set); rest > 0;) {
            members[set][rest - 1] = (Slot)--job;
            rest -= set >> lane_of_job[job] & 1;
        }
}

/* AVX2 compares only signed integers, so both sides have had their top bit flipped. */
AVX2 static __m256 four_below(const Ticks *due, __m256i minus_base, __m256i limit)
{
    const __m256i offset = _mm256_add_epi64(minus_base, _mm256_loadu_si256((const __m256i *)due));
    return _mm256_castsi256_ps(_mm256_cmpgt_epi64(limit, offset));
}

AVX2 static size_t sift_groups(const Ticks *due, size_t count, Ticks base, Ticks limit, Slot *slots)
{
    const __m256i minus_base = _mm256_set1_epi64x((int64_t)-base ^ INT64_MIN);
    const __m256i limits = _mm256_set1_epi64x((int64_t)limit ^ INT64_MIN);
    __m128i first = _mm_setzero_si128();
    size_t found = 0;
#pragma GCC unroll 4
    for (const Ticks *end = due + count; due < end; due += SIFT_LANES) {
        const unsigned set = (unsigned)_mm256_movemask_ps(_mm256_shuffle_ps(
            four_below(due, minus_base, limits), four_below(due + 4, minus_base, limits), 0x88));
        _mm_storeu_si128((__m128i *)(slots + found),
                         _mm_add_epi16(first, _mm_load_si128((const __m128i *)members[set])));
        found += (size_t)__builtin_popcountl(set);
        first = _mm_add_epi16(first, _mm_set1_epi16(SIFT_LANES));
    }
    return found;
}
#endif

void sift_all(const Ticks *due, size_t count, Ticks base, Ticks limit, Agenda *agenda)
{
    size_t slot = 0, found = 0;
#if defined(__x86_64__)
    if (__builtin_cpu_supports("avx2")) {
        slot = count - count % SIFT_LANES;
        found = sift_groups(due, slot, base, limit, agenda->slots);
    }
#endif
    for (; slot < count; slot++) {
        agenda->slots[found] = (Slot)slot;
        found += due[slot] - base < limit;
    }
    agenda->count = found;
}
