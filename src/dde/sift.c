#include "dde/sift.h"

static void sift_one(Ticks due, Slot slot, Moment until, Agenda *restrict agenda)
{
    agenda->finishing[agenda->finishes] = agenda->starting[agenda->starts] = slot;
    agenda->finishes += due < until.work;
    agenda->starts += (int64_t)due < (int64_t)(WAITING + until.time);
}

void sift_some(const Ticks *due, const Slot *candidates, size_t count, Moment until,
               Agenda *restrict agenda)
{
    agenda->finishes = agenda->starts = 0;
    for (size_t i = 0; i < count; i++)
        sift_one(due[candidates[i]], candidates[i], until, agenda);
}

#if defined(__x86_64__)
#include <immintrin.h>

#define AVX2 __attribute__((target("avx2,popcnt")))

/* For each set of eight lanes, its members in order. */
static _Alignas(16) Slot members[1 << SIFT_LANES][SIFT_LANES];

__attribute__((constructor)) static void list_members(void)
{
    for (unsigned set = 0; set < COUNT_OF(members); set++)
        for (unsigned rest = set, count = 0; rest; rest &= rest - 1)
            members[set][count++] = (Slot)__builtin_ctz(rest);
}

AVX2 static unsigned signs(__m256i low, __m256i high)
{
    return (unsigned)(_mm256_movemask_pd(_mm256_castsi256_pd(low)) |
                      _mm256_movemask_pd(_mm256_castsi256_pd(high)) << 4);
}

AVX2 static Slot *append(Slot *list, unsigned lanes, __m128i first_slot)
{
    const __m128i slots = _mm_add_epi16(first_slot, _mm_load_si128((const __m128i *)members[lanes]));
    _mm_storeu_si128((__m128i *)list, slots);
    return list + __builtin_popcount(lanes);
}

/* Sifts whole groups of eight, and returns how many jobs that covers. */
AVX2 static size_t sift_groups(const Ticks *due, size_t count, Moment until, Agenda *agenda)
{
    const __m256i work = _mm256_set1_epi64x((int64_t)until.work);
    const __m256i time = _mm256_set1_epi64x((int64_t)(WAITING + until.time));
    __m128i first_slot = _mm_setzero_si128();
    Slot *finishing = agenda->finishing, *starting = agenda->starting;
    count -= count % SIFT_LANES;
    for (size_t i = 0; i < count; i += SIFT_LANES) {
        const __m256i low = _mm256_loadu_si256((const __m256i *)(due + i));
        const __m256i high = _mm256_loadu_si256((const __m256i *)(due + i + 4));
        const unsigned finishes = signs(_mm256_andnot_si256(low, _mm256_cmpgt_epi64(work, low)),
                                        _mm256_andnot_si256(high, _mm256_cmpgt_epi64(work, high)));
        const unsigned starts = signs(_mm256_cmpgt_epi64(time, low), _mm256_cmpgt_epi64(time, high));
        finishing = append(finishing, finishes, first_slot);
        starting = append(starting, starts, first_slot);
        first_slot = _mm_add_epi16(first_slot, _mm_set1_epi16(SIFT_LANES));
    }
    agenda->finishes = (size_t)(finishing - agenda->finishing);
    agenda->starts = (size_t)(starting - agenda->starting);
    return count;
}
#endif

void sift_all(const Ticks *due, size_t count, Moment until, Agenda *restrict agenda)
{
    size_t slot = agenda->finishes = agenda->starts = 0;
#if defined(__x86_64__)
    if (__builtin_cpu_supports("avx2"))
        slot = sift_groups(due, count, until, agenda);
#endif
    for (; slot < count; slot++)
        sift_one(due[slot], (Slot)slot, until, agenda);
}
