#include "dde/grid/stage_events.h"

#include "dde/grid/block_phases.h"

ALWAYS_INLINE void begin_stage(Block *block, size_t job, const Waveform *waveform,
                               const Stage *stage, const StageClocks *clocks, Ticks now)
{
    const bool is_last = stage == last_stage(waveform);
    const Ticks length =
        is_last ? block->last[job] : to_ticks(stage->share * (double)(int64_t)block->leading[job]);
    block->stage[job] = (uint8_t)(stage - waveform->stages);
    block->due[job] = clock_reading(clocks, stage->clock, now) + length;
    if (is_last && block->fleet->cycle > 0)
        block_wait_for_slot(block, job, now, 1);
    else
        block_note_stage(block, stage->clock, length);
}

/* True if the job then pauses. */
static bool end_iteration(Block *block, size_t job, Ticks now)
{
    const uint32_t number = ++block->iterations[job];
    if (block->iterations_differ)
        block_time_iteration(block, job, number);
    if (!problem_pauses(block->problem, block->first + job, number,
                        (double)(int64_t)now / block->ticks_a_second))
        return false;
    block_begin_rest(block, job, now);
    return true;
}

ALWAYS_INLINE void advance_job(Block *block, size_t job, const StageClocks *clocks,
                               const ClockReadings *until, Edges *edges)
{
    const Waveform *waveform = block_waveform(block, job);
    /* This is NULL while the job is at rest. */
    const Stage *stage =
        block_activity(block, job) == ITERATING ? &waveform->stages[block->stage[job]] : NULL;
    Draw draw = stage ? block_draw_in(block, job, stage) : block_draw(block, job);
    for (;;) {
        const size_t clock = stage ? stage->clock : WALL_CLOCK;
        if (block->due[job] >= until->of[clock])
            return;
        const Ticks time = time_of_reading(clocks, clock, block->due[job]);
        const Ticks now = clocks->work.origin.time + time;
        add_edge(edges, draw, -1, time);
        if (!stage) {
            block->problem->statuses[block->first + job].activity = ITERATING;
            stage = waveform->stages;
        } else if (stage < last_stage(waveform)) {
            stage++;
        } else {
            stage = end_iteration(block, job, now) ? NULL : waveform->stages;
        }
        if (stage)
            begin_stage(block, job, waveform, stage, clocks, now);
        draw = stage ? block_draw_in(block, job, stage) : block_draw(block, job);
        add_edge(edges, draw, 1, time);
    }
}

void end_stages(Block *block, DueJobs jobs, const StageClocks *clocks, const ClockReadings *until,
                Edges *edges)
{
    for (size_t i = 0; i < jobs.count; i++)
        advance_job(block, jobs.at[i], clocks, until, edges);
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
        end_stages(block, (DueJobs){.at = &job, .count = 1}, clocks, &readings, edges);

        const Ticks time = now - clocks->work.origin.time;
        JobStatus *status = &block->problem->statuses[block->first + job];
        add_edge(edges, block_draw(block, job), -1, time);
        status->resting_x = block_phase(block, &readings, job);
        status->activity = STOPPED;
        block->due[job] = NEVER;
        add_edge(edges, block_draw(block, job), 1, time);
    }
}
