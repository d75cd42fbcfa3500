#include "dde/grid/events.h"

#include "dde/grid/tally.h"

/* How a loop reads the clock. That is known when it is compiled, so that it can leave work out. */
typedef enum { BY_SEARCH, BY_INDEX, BY_INDEX_ABOVE_HALF_SPEED, IN_ONE_STEP } Lookup;

/* The jobs' arrays, and what each event adds to its job's `due`. */
typedef struct {
    Ticks *restrict due;
    const Ticks *restrict length;
    uint32_t *restrict iterations;
    Ticks from, to; /* the readings of the two clocks at the window's start */
    Ticks slope;    /* of a window's only step */
} Mover;

ALWAYS_INLINE Mover mover_for(const Block *block, const WorkClock *clock, Event event,
                              Lookup lookup)
{
    const Ticks work = clock->origin.work, wall = WAITING + clock->origin.time;
    if (event == START)
        return (Mover){block->due, block->leading, block->iterations,
                       wall,       work,           clock->step_work[0]};
    return (Mover){block->due,
                   block->last,
                   block->iterations,
                   work,
                   wall,
                   lookup == IN_ONE_STEP ? inverse_step_work(clock->step_work[0]) : 0};
}

typedef struct {
    Ticks time;
    size_t step;
} EventTime;

ALWAYS_INLINE EventTime move_job(Mover mover, size_t job, const WorkClock *restrict clock,
                                 Event event, Lookup lookup)
{
    const Ticks reading = mover.due[job] - mover.from;
    size_t step = 0;
    Ticks mapped;
    if (lookup == IN_ONE_STEP) {
        mapped = reading * mover.slope >> STEP_BITS;
    } else if (lookup == BY_SEARCH) {
        mapped = event == START ? work_at_time(clock, reading) : search_time(clock, reading);
        step = (event == START ? reading : mapped) >> STEP_BITS;
    } else if (event == START) {
        step = reading >> STEP_BITS;
        mapped = line_at(&clock->index.work_by_time, step, reading);
    } else {
        step = indexed_step(clock, reading, lookup == BY_INDEX && clock->index.below_half_speed);
        mapped = line_at(&clock->index.time_by_work, step, reading);
    }
    mover.due[job] = mapped + mover.length[job] + mover.to;
    if (event == START)
        mover.iterations[job]++;
    const Ticks time = event == START ? reading : mapped;
    assert(step < clock->steps && time >> STEP_BITS == step);
    return (EventTime){.time = time, .step = step};
}

ALWAYS_INLINE void move_weighted(const Block *block, DueJobs jobs, const WorkClock *restrict clock,
                                 Edges *restrict edges, Event event, Lookup lookup)
{
    const Mover mover = mover_for(block, clock, event, lookup);
    const uint64_t *restrict weight = block->weight;
    const size_t of_weight = block->equal_weights ? 0 : SIZE_MAX;
    for (size_t i = 0; i < jobs.count; i++) {
        const size_t job = jobs.at[i];
        const EventTime at = move_job(mover, job, clock, event, lookup);
        const uint64_t change = (uint64_t)event * weight[job & of_weight];
        edges->change[at.step] += change;
        edges->moment[at.step] += change * at.time;
    }
}

ALWAYS_INLINE void tally_jobs(const Block *block, DueJobs jobs, const WorkClock *restrict clock,
                              Tally *restrict tally, Event event, Lookup lookup)
{
    const Mover mover = mover_for(block, clock, event, lookup);
#pragma GCC unroll 4
    for (size_t i = 0; i < jobs.count; i++) {
        const EventTime at = move_job(mover, jobs.at[i], clock, event, lookup);
        tally_add(tally, at.step, at.time);
    }
}

/* On its own, each of these loops has all the registers that it needs. */
__attribute__((noinline)) static void
tally_by_case(const Block *block, DueJobs jobs, const WorkClock *clock, Tally *tally, Event event)
{
    if (event == START)
        tally_jobs(block, jobs, clock, tally, START, BY_INDEX);
    else if (clock->index.below_half_speed)
        tally_jobs(block, jobs, clock, tally, FINISH, BY_INDEX);
    else
        tally_jobs(block, jobs, clock, tally, FINISH, BY_INDEX_ABOVE_HALF_SPEED);
}

VECTORISED static void move_many(const Block *block, DueJobs jobs, const WorkClock *clock,
                                 Edges *edges, Event event)
{
    Tally tally;
    tally_clear(&tally, clock->steps);
    tally_by_case(block, jobs, clock, &tally, event);
    tally_to_edges(&tally, clock->steps, (uint64_t)event * block->weight[0], edges);
}

ALWAYS_INLINE void move_by_case(const Block *block, DueJobs jobs, const WorkClock *clock,
                                Edges *edges, Event event)
{
    if (clock->steps == 1)
        move_weighted(block, jobs, clock, edges, event, IN_ONE_STEP);
    else if (!clock->is_indexed)
        move_weighted(block, jobs, clock, edges, event, BY_SEARCH);
    else if (block->equal_weights && jobs.count > clock->steps)
        move_many(block, jobs, clock, edges, event);
    else
        move_weighted(block, jobs, clock, edges, event, BY_INDEX);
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
        block_time_next_iterations(block, jobs);
    move_by_case(block, jobs, clock, edges, START);
}
