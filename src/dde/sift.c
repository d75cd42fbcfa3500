#include "dde/sift.h"

#if defined(__x86_64__)
#include <immintrin.h>

enum { LANES = 8 };

/* Packing two vectors of comparisons into one leaves the jobs in these lanes. */
static const unsigned lane_of_job[LANES] = {0, 1, 4, 5, 2, 3, 6, 7};

/* For each set of lanes, the jobs in it, in order. */
static _Alignas(16) Slot members[1 << LANES][LANES];

__attribute__((constructor)) static void list_members(void)
{
    for (unsigned set = 0; set < COUNT_OF(members); set++)
        for (unsigned job = LANES, rest = (unsigned)__builtin_popcount(set); rest > 0;) {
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

AVX2 static size_t sift_by_lanes(const Ticks *due, const Slot *squads, size_t count, Ticks base,
                                 Ticks limit, Slot *slots)
{
    const __m256i minus_base = _mm256_set1_epi64x((int64_t)-base ^ INT64_MIN);
    const __m256i limits = _mm256_set1_epi64x((int64_t)limit ^ INT64_MIN);
    size_t found = 0;
#pragma GCC unroll 2
    for (size_t i = 0; i < count; i++) {
        const size_t squad = squads ? squads[i] : i * SQUAD;
        __m128i first = _mm_set1_epi16((short)squad);
        for (size_t half = 0; half < SQUAD; half += LANES) {
            const Ticks *at = due + squad + half;
            const unsigned set = (unsigned)_mm256_movemask_ps(_mm256_shuffle_ps(
                four_below(at, minus_base, limits), four_below(at + 4, minus_base, limits), 0x88));
            _mm_storeu_si128((__m128i *)(slots + found),
                             _mm_add_epi16(first, _mm_load_si128((const __m128i *)members[set])));
            found += (size_t)__builtin_popcountl(set);
            first = _mm_add_epi16(first, _mm_set1_epi16(LANES));
        }
    }
    return found;
}
#endif

void sift_jobs(const Ticks *due, Slots squads, Ticks base, Ticks limit, Agenda *agenda)
{
    const size_t count = squads.at ? squads.count : squads_for(squads.count);
#if defined(__x86_64__)
    if (__builtin_cpu_supports("avx2")) {
        agenda->count = sift_by_lanes(due, squads.at, count, base, limit, agenda->slots);
        return;
    }
#endif
    size_t found = 0;
    for (size_t i = 0; i < count * SQUAD; i++) {
        const size_t slot = squads.at ? squads.at[i / SQUAD] + i % SQUAD : i;
        agenda->slots[found] = (Slot)slot;
        found += due[slot] - base < limit;
    }
    agenda->count = found;
}
