#include "dde/grid/events.h"

/* The last two arguments are constants, so that each case is compiled as a loop of its own. */
ALWAYS_INLINE void move_jobs(const Block *block, DueJobs jobs, const WorkClock *restrict clock,
                             Edges *restrict edges, Event event, bool below_half_speed)
{
    const ClockReading origin = clock->origin;
    const Ticks *restrict length = event == START ? block->compute : block->comm;
    const uint64_t *restrict weight = block->weight;
    const size_t weight_mask = block->equal_weights ? 0 : SIZE_MAX;
    Ticks *restrict due = block->due;
    uint32_t *restrict iterations = block->iterations;
#pragma GCC unroll 4
    for (size_t i = 0; i < jobs.count; i++) {
        const size_t job = jobs.at[i];
        size_t step;
        Ticks time;
        if (event == START) {
            time = due[job] - (WAITING + origin.time);
            step = time >> STEP_BITS;
            due[job] = origin.work + linear_at(&clock->work_by_time, step, time) + length[job];
            iterations[job]++;
        } else {
            const Ticks work = due[job] - origin.work;
            step = step_reaching(clock, work, below_half_speed);
            time = linear_at(&clock->time_by_work, step, work);
            due[job] = WAITING + origin.time + time + length[job];
        }
        assert(step < clock->steps && time >> STEP_BITS == step);
        const uint64_t change = (uint64_t)event * weight[job & weight_mask];
        edges[step].change += change;
        edges[step].moment += change * time;
    }
}

void finish_computing(Block *block, DueJobs jobs, const WorkClock *clock, Edges *edges)
{
    if (clock->below_half_speed)
        move_jobs(block, jobs, clock, edges, FINISH, true);
    else
        move_jobs(block, jobs, clock, edges, FINISH, false);
    if (block->fleet->cycle == 0)
        return;
    for (const BlockIndex *job = jobs.at; job < jobs.at + jobs.count; job++)
        block_wait_for_slot(block, *job, block->due[*job] - WAITING - block->comm[*job], 1);
}

void start_computing(Block *block, DueJobs jobs, const WorkClock *clock, Edges *edges)
{
    if (block->iterations_differ)
        for (const BlockIndex *job = jobs.at; job < jobs.at + jobs.count; job++)
            block_time_iteration(block, *job, block->iterations[*job] + 1);
    move_jobs(block, jobs, clock, edges, START, false);
}
