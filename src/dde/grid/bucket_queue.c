#include "dde/grid/bucket_queue.h"

#include "dde/grid/stage_clocks.h"

/* The loops read this many places before they write any. Many hosts keep a load from passing a
   store whose address is not yet known, and one job at a time would wait on that at every turn. */
enum { READ_AHEAD = 8 };

/* A counting sort. The count is a multiple of READ_AHEAD, and `last` the greatest bucket. */
static void sort_into_buckets(BucketQueue *queue, const BlockIndex *jobs, const BlockIndex *buckets,
                              size_t count, size_t last)
{
    BlockIndex ranks[MAX_BLOCK_JOBS], *restrict sorted = queue->jobs;
    uint32_t sizes[BUCKETS + 1];
    memset(sizes, 0, (last + 1) * sizeof *sizes);
    size_t ahead[READ_AHEAD];
    for (size_t i = 0; i < count; i += READ_AHEAD) {
        for (size_t k = 0; k < READ_AHEAD; k++)
            ahead[k] = buckets[i + k];
        for (size_t k = 0; k < READ_AHEAD; k++)
            ranks[i + k] = (BlockIndex)++sizes[ahead[k]];
    }
    for (size_t bucket = 0, placed = 0; bucket <= last; bucket++) {
        placed += sizes[bucket];
        queue->ends[bucket] = (BlockIndex)placed;
    }
    for (size_t i = 0; i < count; i += READ_AHEAD) {
        for (size_t k = 0; k < READ_AHEAD; k++)
            ahead[k] = (size_t)(queue->ends[buckets[i + k]] - ranks[i + k]);
        for (size_t k = 0; k < READ_AHEAD; k++)
            sorted[ahead[k]] = jobs[i + k];
    }
}

void bucket_queue_fill(BucketQueue *queue, const Ticks *due, size_t count, Ticks from, Ticks until)
{
    /* Buckets are aligned with the steps, so starts need never be parted within one, and need none
       that are finer. */
    const size_t most = min_size(BUCKETS, 2 * count + 2);
    unsigned shift = from >= WAITING && from < clock_base(FIRST_PARTIAL_CLOCK) ? STEP_BITS : 0;
    while ((until - from) >> shift >= most - 1)
        shift++;
    const size_t last = ((until - from) >> shift) + 2;
    const Ticks base = from >> shift << shift;
    queue->from = from;
    queue->until = until;
    queue->base = base;
    queue->shift = shift;
    queue->taken = 0;

    BatchList batches;
    DueList list;
    BlockIndex buckets[MAX_BLOCK_JOBS];
    list_all_batches(count, &batches);
    due_scan(due, &batches, base, until, &list);
    size_t found = list.count;
#pragma GCC unroll 4
    for (size_t i = 0; i < found; i++)
        buckets[i] = (BlockIndex)((due[list.jobs[i]] - base) >> shift);
    /* The padding sorts last, and is never taken. */
    for (; found % READ_AHEAD != 0; found++)
        list.jobs[found] = buckets[found] = (BlockIndex)last;
    sort_into_buckets(queue, list.jobs, buckets, found, last);
}
