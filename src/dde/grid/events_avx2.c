#include "dde/grid/events_avx2.h"

#if MAY_USE_AVX2
#include <immintrin.h>

enum { VECTORS = SIMD_BATCH / 4, REST_SCANS = 15 };

/* A range of `due`. AVX2 compares only signed integers, so offsets into it have their top bit
   flipped. */
typedef struct {
    __m256i minus_from, span;
} DueRange;

AVX2 ALWAYS_INLINE DueRange due_range(Ticks from, Ticks span)
{
    return (DueRange){.minus_from = _mm256_set1_epi64x((int64_t)(WAITING - from)),
                      .span = _mm256_set1_epi64x((int64_t)(WAITING + span))};
}

AVX2 ALWAYS_INLINE __m256i vector_at(const void *values, size_t vector)
{
    return _mm256_load_si256((const __m256i *)values + vector);
}

/* Whether all the batch's jobs are in the range, or with `all` false, whether any is. */
AVX2 ALWAYS_INLINE bool are_within(const Ticks *due, DueRange range, bool all, __m256i *offsets)
{
    __m256i within = _mm256_set1_epi64x(all ? -1 : 0);
    for (size_t i = 0; i < VECTORS; i++) {
        offsets[i] = _mm256_add_epi64(vector_at(due, i), range.minus_from);
        const __m256i these = _mm256_cmpgt_epi64(range.span, offsets[i]);
        within = all ? _mm256_and_si256(within, these) : _mm256_or_si256(within, these);
    }
    const int lanes = _mm256_movemask_pd(_mm256_castsi256_pd(within));
    return all ? lanes == 0xf : lanes != 0;
}

AVX2 ALWAYS_INLINE void count_iterations(uint32_t *iterations)
{
    for (size_t i = 0; i < SIMD_BATCH / 8; i++)
        _mm256_store_si256((__m256i *)iterations + i,
                           _mm256_add_epi32(vector_at(iterations, i), _mm256_set1_epi32(1)));
}

/* Moves batches, from the one at `first`, for as long as they are in the same step as its first
   job. Returns the job after them. The flipped bits are above what is multiplied, and cancel in the
   sum. */
AVX2 ALWAYS_INLINE size_t move_run(Block block, size_t first, Ticks limit, const WorkClock *clock,
                                   Edges *edges, Event event)
{
    const size_t step = event == START
                            ? (block.due[first] - (WAITING + clock->origin.time)) >> STEP_BITS
                            : indexed_step(clock, block.due[first] - clock->origin.work, false);
    const Ticks step_work = clock->step_work[step];
    const Ticks time = WAITING + clock->origin.time + step * STEP_TICKS;
    const Ticks work = clock->origin.work + clock->work_before[step];
    const Ticks from = event == START ? time : work, span = event == START ? STEP_TICKS : step_work;
    const Ticks slope = event == START ? step_work : clock->index.time_by_work.slope[step];

    const DueRange range = due_range(from, limit - from < span ? limit - from : span);
    const __m256i slopes = _mm256_set1_epi64x((int64_t)slope);
    const __m256i to = _mm256_set1_epi64x((int64_t)(event == START ? work : time));
    __m256i offsets[VECTORS], times = _mm256_setzero_si256();
    size_t job = first;
    for (; job < block.count && are_within(block.due + job, range, true, offsets);
         job += SIMD_BATCH) {
        for (size_t i = 0; i < VECTORS; i++) {
            const __m256i mapped =
                _mm256_srli_epi64(_mm256_mul_epu32(offsets[i], slopes), STEP_BITS);
            const __m256i next = vector_at((event == START ? block.leading : block.last) + job, i);
            times = _mm256_add_epi64(times, event == START ? offsets[i] : mapped);
            _mm256_store_si256((__m256i *)(block.due + job) + i,
                               _mm256_add_epi64(_mm256_add_epi64(to, next), mapped));
        }
        if (event == START)
            count_iterations(block.iterations + job);
    }
    const Ticks within_step = (Ticks)times[0] + (Ticks)times[1] + (Ticks)times[2] + (Ticks)times[3];
    const uint64_t change = (uint64_t)event * block.weight[0];
    edges->change[step] += change * (job - first);
    edges->moment[step] += change * ((job - first) * step * STEP_TICKS + within_step);
    return job;
}

AVX2 ALWAYS_INLINE void move_runs(const Block *block, Ticks limit, const WorkClock *clock,
                                  Edges *edges, BatchList *left, Event event)
{
    const Ticks *due = block->due, base = event == START ? WAITING : 0;
    const DueRange pending = due_range(base, limit - base);
    __m256i offsets[VECTORS];
    size_t listed = 0;
    for (size_t job = 0, count = block->count; job < count;) {
        size_t after = job;
        /* The two ends of a batch rule out most of those that do not lie within one step. */
        if (due[job + SIMD_BATCH - 1] - due[job] + STEP_TICKS < 2 * STEP_TICKS) {
            if (due[job] - base < limit - base)
                after = move_run(*block, job, limit, clock, edges, event);
            else if (!are_within(due + job, pending, false, offsets))
                after += SIMD_BATCH;
        }
        if (after == job) {
            left->firsts[listed++] = (BlockIndex)job;
            after += SIMD_BATCH;
        }
        job = after;
    }
    left->count = listed;
}

AVX2 static void move_all_runs(const Block *block, Event event, Ticks limit, const WorkClock *clock,
                               Edges *edges, BatchList *left)
{
    if (event == START)
        move_runs(block, limit, clock, edges, left, START);
    else
        move_runs(block, limit, clock, edges, left, FINISH);
}

bool events_avx2(Block *block, Event event, Ticks limit, const WorkClock *clock, Edges *edges,
                 BatchList *left)
{
    if (!block->equal_weights || block->iterations_differ || !clock->is_indexed ||
        clock->index.below_half_speed || !__builtin_cpu_supports("avx2"))
        return false;
    if (block->avx2_rest-- > 0)
        return false;
    move_all_runs(block, event, limit, clock, edges, left);
    /* A block that had next to no runs is left alone for a while. */
    block->avx2_rest = 8 * left->count > 7 * simd_batches(block->count) ? REST_SCANS : 0;
    return true;
}
#else
bool events_avx2(Block *block, Event event, Ticks limit, const WorkClock *clock, Edges *edges,
                 BatchList *left)
{
    (void)block, (void)event, (void)limit, (void)clock, (void)edges, (void)left;
    return false;
}
#endif
