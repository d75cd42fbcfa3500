#include "dde/grid/block_advance.h"

#include "dde/grid/events_avx2.h"

/* False if there may be events left. */
static bool advance_by_queue(Block *block, const WorkClock *clock, ClockReading from,
                             ClockReading until, Edges *edges)
{
    if (until.work - from.work > block->shortest_compute ||
        until.time - from.time > block->shortest_comm)
        return false;
    BucketQueue *finishes = block->finishes, *starts = block->starts;
    const Ticks now = WAITING + from.time, then = WAITING + until.time;
    if (!bucket_queue_reaches(finishes, until.work, block->shortest_compute))
        bucket_queue_fill(finishes, block->due, block->count, from.work,
                          from.work + block->shortest_compute);
    if (!bucket_queue_reaches(starts, then, block->shortest_comm))
        bucket_queue_fill(starts, block->due, block->count, now, now + block->shortest_comm);
    finish_computing(block, bucket_queue_take(finishes, block->due, until.work), clock, edges);
    start_computing(block, bucket_queue_take(starts, block->due, then), clock, edges);
    /* Jitter may just have made a stage shorter than any before. */
    return bucket_queue_reaches(finishes, until.work, block->shortest_compute) &&
           bucket_queue_reaches(starts, then, block->shortest_comm);
}

/* Lists the jobs due for that event before `limit`, apart from any that it moves itself. */
static DueJobs scan(Block *block, Event event, Ticks limit, const WorkClock *clock, Edges *edges,
                    DueList *list)
{
    BatchList batches;
    if (!events_avx2(block, event, limit, clock, edges, &batches))
        list_all_batches(block->count, &batches);
    due_scan(block->due, &batches, event == START ? WAITING : 0, limit, list);
    return (DueJobs){.at = list->jobs, .count = list->count};
}

static bool any_finishes_before(const Block *block, Ticks work, DueList *list)
{
    BatchList batches;
    list_all_batches(block->count, &batches);
    due_scan(block->due, &batches, 0, work, list);
    return list->count > 0;
}

/* One round is enough unless a job can both start and finish within it. */
static void advance_by_scan(Block *block, const WorkClock *clock, ClockReading from,
                            ClockReading until, Edges *edges)
{
    DueList list;
    do {
        DueJobs jobs = scan(block, FINISH, until.work, clock, edges, &list);
        finish_computing(block, jobs, clock, edges);
        jobs = scan(block, START, WAITING + until.time, clock, edges, &list);
        start_computing(block, jobs, clock, edges);
    } while (block->shortest_compute <= until.work - from.work &&
             any_finishes_before(block, until.work, &list));
}

void block_advance(Block *block, const WorkClock *clock, Ticks from, Ticks until, Edges *edges)
{
    const ClockReading start = work_clock_at(clock, from), end = work_clock_at(clock, until);
    if (!block->has_queues || !advance_by_queue(block, clock, start, end, edges)) {
        block_clear_queues(block);
        advance_by_scan(block, clock, start, end, edges);
    }
}
