#include "dde/grid/block_advance.h"

#include "dde/grid/events_avx2.h"
#include "dde/grid/shared_stages.h"
#include "dde/grid/stage_events.h"

/* A part of a window. `is_fast` is known when the functions below are compiled. */
typedef struct {
    bool is_fast;
    size_t clock_count;
    const StageClocks *clocks;
    const ClockReadings *from, *until;
    Edges *edges;
} Passage;

ALWAYS_INLINE void give_events(Block *block, Passage passage, size_t clock, DueJobs jobs)
{
    if (!passage.is_fast && shared_stages_apply(block, passage.clocks))
        end_shared_stages(block, clock, jobs, passage.clocks, passage.until, passage.edges);
    else if (!passage.is_fast)
        end_stages(block, clock, jobs, passage.clocks, passage.until, passage.edges);
    else if (clock == WORK_CLOCK)
        finish_computing(block, jobs, &passage.clocks->work, passage.edges);
    else
        start_computing(block, jobs, &passage.clocks->work, passage.edges);
}

/* False if there may be events left. */
ALWAYS_INLINE bool advance_by_queue(Block *block, Passage passage)
{
    const Ticks *from = passage.from->of, *until = passage.until->of;
    for (size_t c = 0; c < passage.clock_count; c++)
        if (until[c] - from[c] > block->shortest[c])
            return false;
    for (size_t c = 0; c < passage.clock_count; c++)
        if (!bucket_queue_reaches(&block->queues[c], until[c], block->shortest[c]))
            bucket_queue_fill(&block->queues[c], block->due, block->count, from[c],
                              from[c] + block->shortest[c]);
#pragma GCC unroll 2
    for (size_t c = 0; c < passage.clock_count; c++)
        give_events(block, passage, c, bucket_queue_take(&block->queues[c], block->due, until[c]));
    /* A stage that has just begun may be shorter than any before. */
    for (size_t c = 0; c < passage.clock_count; c++)
        if (!bucket_queue_reaches(&block->queues[c], until[c], block->shortest[c]))
            return false;
    return true;
}

/* Lists the jobs that are due on that clock, apart from any that it moves itself. */
ALWAYS_INLINE DueJobs scan(Block *block, Passage passage, size_t clock, DueList *list)
{
    const Ticks limit = passage.until->of[clock];
    BatchList batches;
    if (!passage.is_fast || !events_avx2(block, clock == WORK_CLOCK ? FINISH : START, limit,
                                         &passage.clocks->work, passage.edges, &batches))
        list_all_batches(block->count, &batches);
    due_scan(block->due, &batches, clock_base(clock), limit, list);
    return (DueJobs){.at = list->jobs, .count = list->count};
}

static bool any_finishes_before(const Block *block, Ticks work, DueList *list)
{
    BatchList batches;
    list_all_batches(block->count, &batches);
    due_scan(block->due, &batches, 0, work, list);
    return list->count > 0;
}

/* The fast path gives a job one event at a time, so it needs another round if a job can both start
   and finish within one. */
ALWAYS_INLINE void advance_by_scan(Block *block, Passage passage)
{
    const Ticks work = passage.until->of[WORK_CLOCK];
    DueList list;
    do {
#pragma GCC unroll 2
        for (size_t c = 0; c < passage.clock_count; c++)
            give_events(block, passage, c, scan(block, passage, c, &list));
    } while (passage.is_fast &&
             block->shortest[WORK_CLOCK] <= work - passage.from->of[WORK_CLOCK] &&
             any_finishes_before(block, work, &list));
}

ALWAYS_INLINE void advance(Block *block, bool is_fast, const StageClocks *clocks, Ticks from,
                           Ticks until, Edges *edges)
{
    ClockReadings start, end;
    const Passage passage = {
        .is_fast = is_fast,
        .clock_count = is_fast ? FIRST_PARTIAL_CLOCK : block->fleet->clocks.count,
        .clocks = clocks,
        .from = &start,
        .until = &end,
        .edges = edges,
    };
    read_clocks(clocks, passage.clock_count, from, &start);
    read_clocks(clocks, passage.clock_count, until, &end);
    if (!block->has_queues || !advance_by_queue(block, passage)) {
        block_clear_queues(block);
        advance_by_scan(block, passage);
    }
}

void block_advance(Block *block, const StageClocks *clocks, Ticks from, Ticks until, Edges *edges)
{
    if (!block->stage) {
        advance(block, true, clocks, from, until, edges);
        return;
    }
    stop_jobs(block, clocks, until, edges);
    advance(block, false, clocks, from, until, edges);
}
