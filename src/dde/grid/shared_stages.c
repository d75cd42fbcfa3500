#include "dde/grid/shared_stages.h"

#include "dde/grid/tally.h"

/* Each stage sifts the whole list for its own jobs. */
enum { MOST_STAGES = 8, CHUNK_JOBS = 512 };

bool shared_stages_apply(const Block *block, const StageClocks *clocks)
{
    const Fleet *fleet = block->fleet;
    for (size_t c = 0; c < fleet->clocks.count; c++)
        if (!clocks->of[c]->is_indexed)
            return false;
    return !block->has_queues && !fleet->waveform.values &&
           fleet->waveforms->count <= MOST_STAGES && !fleet->schedule.is_used &&
           fleet->cycle == 0 && fleet->dummy_power == 0;
}

/* Adds the times, for jobs of one weight by first summing them in each step. */
ALWAYS_INLINE void add_edges(const Block *block, DueJobs jobs, const Ticks *times, size_t steps,
                             const Stage *ending, const Stage *next, Edges *edges)
{
    if (block->equal_weights && jobs.count > steps) {
        Tally tally;
        tally_clear(&tally, steps);
#pragma GCC unroll 4
        for (size_t i = 0; i < jobs.count; i++)
            tally_add(&tally, times[i] >> STEP_BITS, times[i]);
        tally_to_edges(&tally, steps, -block_draw_in(block, 0, ending).weight,
                       &edges[ending->clock]);
        tally_to_edges(&tally, steps, block_draw_in(block, 0, next).weight, &edges[next->clock]);
        return;
    }
    for (size_t i = 0; i < jobs.count; i++) {
        add_edge(edges, block_draw_in(block, jobs.at[i], ending), -1, times[i]);
        add_edge(edges, block_draw_in(block, jobs.at[i], next), 1, times[i]);
    }
}

/* When each job's stage ends, counted from the window's start. */
ALWAYS_INLINE void find_times(const Ticks *due, DueJobs jobs, const WorkClock *clock,
                              Ticks *restrict times)
{
    const Ticks origin = clock->origin.work;
    const bool below_half_speed = clock->index.below_half_speed;
#pragma GCC unroll 4
    for (size_t i = 0; i < jobs.count; i++) {
        const Ticks work = due[jobs.at[i]] - origin;
        times[i] =
            line_at(&clock->index.time_by_work, indexed_step(clock, work, below_half_speed), work);
    }
}

/* Puts the jobs into the stage at those times. Returns how many are due again, which it lists. */
ALWAYS_INLINE size_t begin_stage(Block *block, DueJobs jobs, const Ticks *times, size_t number,
                                 const WorkClock *clock, Ticks until, BlockIndex *again)
{
    const Waveform *waveform = block->fleet->waveforms;
    const double share = waveform->stages[number].share;
    const Ticks *whole = number + 1 == waveform->count ? block->last : block->leading;
    Ticks lengths[CHUNK_JOBS];
#pragma GCC unroll 4
    for (size_t i = 0; i < jobs.count; i++)
        lengths[i] = whole[jobs.at[i]];
    for (size_t i = 0; i < jobs.count; i++)
        lengths[i] = clock->origin.work + to_ticks(share * whole_to_double(lengths[i]));

    Ticks *due = block->due;
    uint8_t *stages = block->stage;
    size_t count = 0;
#pragma GCC unroll 4
    for (size_t i = 0; i < jobs.count; i++) {
        const BlockIndex job = jobs.at[i];
        const Ticks end =
            line_at(&clock->index.work_by_time, times[i] >> STEP_BITS, times[i]) + lengths[i];
        due[job] = end;
        stages[job] = (uint8_t)number;
        again[count] = job;
        count += end < until;
    }
    return count;
}

/* Takes jobs from the end of one stage through all their events, and overwrites their list. */
VECTORISED static void advance_from(Block *block, size_t number, BlockIndex *list, size_t count,
                                    const StageClocks *clocks, const ClockReadings *until,
                                    Edges *edges)
{
    const Waveform *waveform = block->fleet->waveforms;
    Ticks times[CHUNK_JOBS];
    while (count > 0) {
        const DueJobs jobs = {.at = list, .count = count};
        const Stage *ending = &waveform->stages[number];
        number = number + 1 < waveform->count ? number + 1 : 0;
        const Stage *next = &waveform->stages[number];
        find_times(block->due, jobs, clocks->of[ending->clock], times);
        add_edges(block, jobs, times, clocks->work.steps, ending, next, edges);
        if (number == 0 && block->iterations_differ)
            block_time_next_iterations(block, jobs);
        for (size_t i = 0; number == 0 && i < count; i++)
            block->iterations[list[i]]++;
        count = begin_stage(block, jobs, times, number, clocks->of[next->clock],
                            until->of[next->clock], list);
    }
}

/* Copies the jobs in that stage to `taken`, and returns how many they are. */
static size_t take_stage(const uint8_t *stages, size_t number, DueJobs jobs, BlockIndex *taken)
{
    size_t count = 0;
#pragma GCC unroll 4
    for (size_t i = 0; i < jobs.count; i++) {
        const BlockIndex job = jobs.at[i];
        taken[count] = job;
        count += stages[job] == number;
    }
    return count;
}

void end_shared_stages(Block *block, size_t clock, DueJobs jobs, const StageClocks *clocks,
                       const ClockReadings *until, Edges *edges)
{
    const Waveform *waveform = block->fleet->waveforms;
    BlockIndex sorted[MAX_BLOCK_JOBS + 1];
    memset(sorted, 0, jobs.count * sizeof *sorted);
    size_t first[MOST_STAGES + 1] = {0};
    for (size_t k = 0; k < waveform->count; k++) {
        const bool may_have_jobs = waveform->stages[k].clock == clock && first[k] < jobs.count;
        first[k + 1] =
            first[k] + (may_have_jobs ? take_stage(block->stage, k, jobs, sorted + first[k]) : 0);
    }
    for (size_t k = 0; k < waveform->count; k++)
        for (size_t i = first[k]; i < first[k + 1]; i += CHUNK_JOBS)
            advance_from(block, k, sorted + i, min_size(CHUNK_JOBS, first[k + 1] - i), clocks,
                         until, edges);
}
