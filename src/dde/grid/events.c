#include "dde/grid/events.h"

/* What is known when the loop is compiled, so that it can leave work out. */
typedef struct {
    bool equal_weights, one_step, above_half_speed;
} KnownCase;

ALWAYS_INLINE void move_jobs(const Block *block, DueJobs jobs, const WorkClock *restrict clock,
                             Edges *restrict edges, Event event, KnownCase known)
{
    const ClockReading origin = clock->origin;
    const Ticks *restrict length = event == START ? block->leading : block->last;
    const uint64_t *restrict weight = block->weight;
    const uint64_t first_weight = weight[0];
    Ticks *restrict due = block->due;
    uint32_t *restrict iterations = block->iterations;
#pragma GCC unroll 4
    for (size_t i = 0; i < jobs.count; i++) {
        const size_t job = jobs.at[i];
        size_t step;
        Ticks time;
        if (event == START) {
            time = due[job] - (WAITING + origin.time);
            step = known.one_step ? 0 : time >> STEP_BITS;
            due[job] = origin.work + linear_at(&clock->work_by_time, step, time) + length[job];
            iterations[job]++;
        } else {
            const Ticks work = due[job] - origin.work;
            step = known.one_step ? 0 : step_reaching(clock, work, !known.above_half_speed);
            time = linear_at(&clock->time_by_work, step, work);
            due[job] = WAITING + origin.time + time + length[job];
        }
        assert(step < clock->steps && time >> STEP_BITS == step);
        const uint64_t change =
            (uint64_t)event * (known.equal_weights ? first_weight : weight[job]);
        edges[step].change += change;
        edges[step].moment += change * time;
    }
}

ALWAYS_INLINE void move_by_case(const Block *block, DueJobs jobs, const WorkClock *clock,
                                Edges *edges, Event event)
{
    if (!block->equal_weights)
        move_jobs(block, jobs, clock, edges, event, (KnownCase){.equal_weights = false});
    else if (!FAST_PATHS || clock->below_half_speed)
        move_jobs(block, jobs, clock, edges, event, (KnownCase){.equal_weights = true});
    else if (clock->steps == 1)
        move_jobs(block, jobs, clock, edges, event,
                  (KnownCase){.equal_weights = true, .one_step = true});
    else
        move_jobs(block, jobs, clock, edges, event,
                  (KnownCase){.equal_weights = true, .above_half_speed = true});
}

void finish_computing(Block *block, DueJobs jobs, const WorkClock *clock, Edges *edges)
{
    move_by_case(block, jobs, clock, edges, FINISH);
    if (block->fleet->cycle == 0)
        return;
    for (const BlockIndex *job = jobs.at; job < jobs.at + jobs.count; job++)
        block_wait_for_slot(block, *job, block->due[*job] - WAITING - block->last[*job], 1);
}

void start_computing(Block *block, DueJobs jobs, const WorkClock *clock, Edges *edges)
{
    if (block->iterations_differ)
        for (const BlockIndex *job = jobs.at; job < jobs.at + jobs.count; job++)
            block_time_iteration(block, *job, block->iterations[*job] + 1);
    move_by_case(block, jobs, clock, edges, START);
}
