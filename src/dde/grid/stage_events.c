#include "dde/grid/stage_events.h"

#include "dde/grid/block_phases.h"

/* Jobs are taken this many at a time, so that those still due fit in a short list. */
enum { CHUNK_JOBS = 256 };

/* What one event does to a job's draw. */
typedef struct {
    Ticks time; /* within the window */
    Draw before, after;
    size_t clock; /* on which the job next falls due */
} DrawChange;

ALWAYS_INLINE void begin_stage(Block *block, size_t job, const Waveform *waveform, size_t number,
                               const StageClocks *clocks, DrawChange *change)
{
    const Stage *stage = &waveform->stages[number];
    const bool is_last = number + 1 == waveform->count;
    const Ticks whole = (is_last ? block->last : block->leading)[job];
    const Ticks length = stage_ticks(stage->share, whole);
    block->stage[job] = (uint8_t)number;
    block->due[job] = reading_in_window(clocks->of[stage->clock], change->time) + length;
    if (block->fleet->cycle > 0 && is_last)
        block_wait_for_slot(block, job, clocks->work.origin.time + change->time, 1);
    else
        block_note_stage(block, stage->clock, length);
    change->after = block_draw_in(block, job, stage);
    change->clock = stage->clock;
}

/* Times the iteration that is about to begin. True if the job pauses first. */
static bool prepare_iteration(Block *block, size_t job, Ticks now)
{
    if (block->iterations_differ)
        block_time_iteration(block, job, block->iterations[job]);
    if (!problem_pauses(block->problem, block->first + job, block->iterations[job],
                        (double)(int64_t)now / block->ticks_a_second))
        return false;
    block_begin_rest(block, job, now);
    return true;
}

/* Neighbouring jobs are in any stage, so this avoids branches that depend on it. */
ALWAYS_INLINE void end_stage(Block *block, size_t job, const StageClocks *clocks,
                             DrawChange *change)
{
    const Waveform *waveform = block_waveform(block, job);
    const size_t number = block->stage[job];
    const Stage *stage = &waveform->stages[number];
    const bool was_last = number + 1 == waveform->count;
    change->time = time_in_window(clocks->of[stage->clock], block->due[job]);
    change->before = block_draw_in(block, job, stage);
    block->iterations[job] += was_last;
    const bool needs_preparing = block->iterations_differ || block->problem->statuses;
    if (needs_preparing && was_last &&
        prepare_iteration(block, job, clocks->work.origin.time + change->time)) {
        change->after = block_draw(block, job);
        change->clock = WALL_CLOCK;
        return;
    }
    begin_stage(block, job, waveform, (number + 1) * !was_last, clocks, change);
}

static void end_rest(Block *block, size_t job, const StageClocks *clocks, DrawChange *change)
{
    change->time = time_in_window(clocks->of[WALL_CLOCK], block->due[job]);
    change->before = block_draw(block, job);
    block->problem->statuses[block->first + job].activity = ITERATING;
    begin_stage(block, job, block_waveform(block, job), 0, clocks, change);
}

/* Each round gives one event to every job that is due, and lists those that are due again. The
   edges have a loop of their own: their addresses are known late, and on many hosts the next job's
   loads would wait for them. */
static void give_all_events(Block *block, BlockIndex *jobs, size_t count, const StageClocks *clocks,
                            const ClockReadings *until, Edges *edges)
{
    DrawChange changes[CHUNK_JOBS];
    bool is_due[CHUNK_JOBS];
    while (count > 0) {
        for (size_t i = 0; i < count; i++) {
            if (block_activity(block, jobs[i]) == ITERATING)
                end_stage(block, jobs[i], clocks, &changes[i]);
            else
                end_rest(block, jobs[i], clocks, &changes[i]);
            is_due[i] = block->due[jobs[i]] < until->of[changes[i].clock];
        }
        size_t again = 0;
        for (size_t i = 0; i < count; i++) {
            add_edge(edges, changes[i].before, -1, changes[i].time);
            add_edge(edges, changes[i].after, 1, changes[i].time);
            jobs[again] = jobs[i];
            again += is_due[i];
        }
        count = again;
    }
}

void end_stages(Block *block, size_t clock, DueJobs jobs, const StageClocks *clocks,
                const ClockReadings *until, Edges *edges)
{
    const Ticks base = clock_base(clock), span = until->of[clock] - base;
    for (size_t first = 0; first < jobs.count; first += CHUNK_JOBS) {
        BlockIndex due[CHUNK_JOBS] = {0};
        size_t count = 0;
        for (size_t i = first; i < min_size(first + CHUNK_JOBS, jobs.count); i++) {
            due[count] = jobs.at[i];
            count += block->due[jobs.at[i]] - base < span;
        }
        give_all_events(block, due, count, clocks, until, edges);
    }
}

/* A stopped job may stay in a queue, which does no harm, as it is never due. */
void stop_jobs(Block *block, const StageClocks *clocks, Ticks until, Edges *edges)
{
    while (block->stops.count > 0) {
        const Ticks now = (Ticks)llrint(heap_next_due(&block->stops) * block->ticks_a_second);
        if (now >= until)
            return;
        const BlockIndex job = (BlockIndex)heap_pop(&block->stops);
        ClockReadings readings;
        read_clocks(clocks, block->fleet->clocks.count, now, &readings);
        const size_t clock =
            block_activity(block, job) == ITERATING ? block_stage(block, job)->clock : WALL_CLOCK;
        end_stages(block, clock, (DueJobs){.at = &job, .count = 1}, clocks, &readings, edges);

        const Ticks time = now - clocks->work.origin.time;
        JobStatus *status = &block->problem->statuses[block->first + job];
        add_edge(edges, block_draw(block, job), -1, time);
        status->resting_x = block_phase(block, &readings, job);
        status->activity = STOPPED;
        block->due[job] = NEVER;
        add_edge(edges, block_draw(block, job), 1, time);
    }
}
