#include "dde/convoy.h"

#if defined(__x86_64__)
#include <immintrin.h>

enum { VECTORS = SQUAD / 4 };

/* A range of `due`. AVX2 compares only signed integers, so offsets into it have their top bit
   flipped. */
typedef struct {
    __m256i minus_from, span;
} Range4;

AVX2 ALWAYS_INLINE Range4 range_of(Ticks from, Ticks span)
{
    return (Range4){_mm256_set1_epi64x((int64_t)(WAITING - from)),
                    _mm256_set1_epi64x((int64_t)(WAITING + span))};
}

AVX2 ALWAYS_INLINE __m256i four_at(const void *values, size_t vector)
{
    return _mm256_load_si256((const __m256i *)values + vector);
}

/* Whether all the squad's jobs are in the range, or with `all` false, whether any is. */
AVX2 ALWAYS_INLINE bool are_within(const Ticks *due, Range4 range, bool all, __m256i *into)
{
    __m256i within = _mm256_set1_epi64x(all ? -1 : 0);
    for (size_t i = 0; i < VECTORS; i++) {
        into[i] = _mm256_add_epi64(four_at(due, i), range.minus_from);
        const __m256i these = _mm256_cmpgt_epi64(range.span, into[i]);
        within = all ? _mm256_and_si256(within, these) : _mm256_or_si256(within, these);
    }
    const int lanes = _mm256_movemask_pd(_mm256_castsi256_pd(within));
    return all ? lanes == 0xf : lanes != 0;
}

AVX2 ALWAYS_INLINE void count_iterations(uint32_t *iterations)
{
    for (size_t i = 0; i < SQUAD / 8; i++)
        _mm256_store_si256((__m256i *)iterations + i,
                           _mm256_add_epi32(four_at(iterations, i), _mm256_set1_epi32(1)));
}

/* Moves squads, from the one at `first`, for as long as they are in the same step as its first job.
   Returns the slot after them. The flipped bits are above what is multiplied, and cancel in the
   sum. */
AVX2 ALWAYS_INLINE size_t move_convoy(Pass *pass, size_t first, Ticks limit, Event event)
{
    const Block block = *pass->block;
    const Clock *clock = pass->clock;
    const size_t step =
        event == START ? (block.due[first] - (WAITING + clock->origin.time)) >> STEP_BITS
                       : clock_step_reaching(clock, block.due[first] - clock->origin.work, false);
    const Ticks gained = clock->work_by_time.slope[step];
    const Ticks time = WAITING + clock->origin.time + step * STEP_TICKS;
    const Ticks work = clock->origin.work + clock->work_after[step] - gained;
    const Ticks from = event == START ? time : work, span = event == START ? STEP_TICKS : gained;
    const Ticks slope = event == START ? gained : clock->time_by_work.slope[step];
    if (slope > UINT32_MAX)
        return first;

    const Range4 range = range_of(from, limit - from < span ? limit - from : span);
    const __m256i slopes = _mm256_set1_epi64x((int64_t)slope);
    const __m256i to = _mm256_set1_epi64x((int64_t)(event == START ? work : time));
    __m256i into[VECTORS], late = _mm256_setzero_si256();
    size_t slot = first;
    for (; slot < block.plan.count && are_within(block.due + slot, range, true, into);
         slot += SQUAD) {
        for (size_t i = 0; i < VECTORS; i++) {
            const __m256i mapped = _mm256_srli_epi64(_mm256_mul_epu32(into[i], slopes), STEP_BITS);
            const __m256i next = four_at((event == START ? block.compute : block.comm) + slot, i);
            late = _mm256_add_epi64(late, event == START ? into[i] : mapped);
            _mm256_store_si256((__m256i *)(block.due + slot) + i,
                               _mm256_add_epi64(_mm256_add_epi64(to, next), mapped));
        }
        if (event == START)
            count_iterations(block.iterations + slot);
    }
    const Ticks lateness = (Ticks)late[0] + (Ticks)late[1] + (Ticks)late[2] + (Ticks)late[3];
    pass->tallies[step] +=
        (Ticks)event * ((slot - first) * (ONE_EDGE + step * STEP_TICKS) + lateness);
    return slot;
}

AVX2 ALWAYS_INLINE size_t move_squads(Pass *pass, Event event, Ticks limit, Slot *squads)
{
    const Ticks *due = pass->block->due, base = event == START ? WAITING : 0;
    const Range4 pending = range_of(base, limit - base);
    __m256i into[VECTORS];
    size_t left = 0;
    for (size_t slot = 0, count = pass->block->plan.count; slot < count; slot += SQUAD) {
        /* A glance at its two ends rules out most squads that are no convoy. */
        if (due[slot + SQUAD - 1] - due[slot] + STEP_TICKS < 2 * STEP_TICKS) {
            if (due[slot] - base >= limit - base && !are_within(due + slot, pending, false, into))
                continue;
            const size_t after =
                due[slot] - base < limit - base ? move_convoy(pass, slot, limit, event) : slot;
            if (after > slot) {
                slot = after - SQUAD;
                continue;
            }
        }
        squads[left++] = (Slot)slot;
    }
    return left;
}

AVX2 static size_t move_by_lanes(Pass *pass, Event event, Ticks limit, Slot *squads)
{
    return event == START ? move_squads(pass, START, limit, squads)
                          : move_squads(pass, FINISH, limit, squads);
}
#endif

Slots move_convoys(Pass *pass, Event event, Ticks limit, Slot *room)
{
    Block *block = pass->block;
#if defined(__x86_64__)
    /* A block that had next to none is left alone for a while. */
    enum { REST = 15 };
    if (block->is_plain && !block->iterations_differ && !pass->clock->crawls &&
        __builtin_cpu_supports("avx2") && block->convoy_rest-- <= 0) {
        const size_t left = move_by_lanes(pass, event, limit, room);
        block->convoy_rest = 8 * left > 7 * squads_for(block->plan.count) ? REST : 0;
        return (Slots){room, left};
    }
#else
    (void)event, (void)limit, (void)room;
#endif
    return (Slots){NULL, block->plan.count};
}
