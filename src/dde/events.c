#include "dde/events.h"

#include <string.h>

void pass_begin(Pass *pass, Block *block, const Clock *clock, Edges *edges)
{
    pass->block = block;
    pass->clock = clock;
    pass->edges = edges;
    pass->tallies[0] = 0;
    if (block->is_plain && clock->steps > 1)
        memset(pass->tallies, 0, clock->steps * sizeof *pass->tallies);
}

ALWAYS_INLINE void weigh_tally(Edges *edges, size_t step, Ticks tally, uint64_t weight)
{
    const uint64_t count = (uint64_t)((int64_t)(tally + ONE_EDGE / 2) >> COUNT_BIT);
    edges->change[step] += weight * count;
    edges->moment[step] += weight * (tally - count * ONE_EDGE);
}

VECTORISED static void weigh_tallies(Edges *restrict edges, const Ticks *tallies, size_t steps,
                                     uint64_t weight)
{
    for (size_t step = 0; step < steps; step++)
        weigh_tally(edges, step, tallies[step], weight);
}

void pass_end(Pass *pass)
{
    const Block *block = pass->block;
    if (block->is_plain && pass->clock->steps == 1)
        weigh_tally(pass->edges, 0, pass->tallies[0], block->weight[0]);
    else if (block->is_plain)
        weigh_tallies(pass->edges, pass->tallies, pass->clock->steps, block->weight[0]);
}

/* Which of these a loop is compiled for is a constant, so that each gets its own. */
typedef enum {
    ANY_BLOCK,
    PLAIN,   /* and the clock does not crawl */
    ONE_STEP /* that too, in a window of one step */
} Case;

ALWAYS_INLINE void move_jobs(Pass *restrict pass, Slots jobs, Event event, Case known)
{
    const Block block = *pass->block;
    const Clock *restrict clock = pass->clock;
    const Moment origin = clock->origin;
    Ticks *restrict due = block.due, tally = 0;
#pragma GCC unroll 4
    for (size_t i = 0; i < jobs.count; i++) {
        const size_t slot = jobs.at[i];
        size_t step = 0;
        Ticks time;
        if (event == START) { /* it finishes when the work clock has gained C */
            time = due[slot] - (WAITING + origin.time);
            step = known == ONE_STEP ? 0 : time >> STEP_BITS;
            due[slot] = origin.work + along(&clock->work_by_time, step, time) + block.compute[slot];
            block.iterations[slot]++;
        } else { /* it starts again M later */
            const Ticks work = due[slot] - origin.work;
            step = known == ONE_STEP ? 0 : clock_step_reaching(clock, work, known == ANY_BLOCK);
            time = along(&clock->time_by_work, step, work);
            due[slot] = WAITING + origin.time + time + block.comm[slot];
        }
        if (known == ANY_BLOCK) {
            const uint64_t change = (uint64_t)event * block.weight[block.is_plain ? 0 : slot];
            pass->edges->change[step] += change;
            pass->edges->moment[step] += change * time;
        } else {
            *(known == ONE_STEP ? &tally : &pass->tallies[step]) +=
                (Ticks)event * (ONE_EDGE + time);
        }
    }
    pass->tallies[0] += tally;
}

ALWAYS_INLINE void move_all(Pass *pass, Slots jobs, Event event)
{
    if (pass->block->is_plain && pass->clock->steps == 1)
        move_jobs(pass, jobs, event, ONE_STEP);
    else if (pass->block->is_plain && !pass->clock->crawls)
        move_jobs(pass, jobs, event, PLAIN);
    else
        move_jobs(pass, jobs, event, ANY_BLOCK);
}

void finish_computing(Pass *pass, Slots jobs)
{
    move_all(pass, jobs, FINISH);
}

void start_computing(Pass *pass, Slots jobs)
{
    move_all(pass, jobs, START);
}
