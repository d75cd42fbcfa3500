#include "dde/grid/block.h"

Draw block_draw(const Block *block, size_t job)
{
    const Activity activity = block_activity(block, job);
    if (activity == ITERATING)
        return block_draw_in(block, job, block_stage(block, job));
    const double weight = rest_weight(block->fleet, block->first + job, activity);
    return (Draw){.channel = rest_channel(block->fleet),
                  .weight = (uint64_t)llrint(weight * FULL_WEIGHT)};
}

static void note_iteration(Block *block, Ticks leading, Ticks last)
{
    if (block->stage)
        return; /* each stage is then noted when it begins */
    block_note_stage(block, WORK_CLOCK, leading);
    block_note_stage(block, WALL_CLOCK, last);
}

void block_time_iteration(Block *block, size_t job, uint64_t number)
{
    const Iteration iteration = problem_iteration(block->problem, block->first + job, number);
    const Ticks leading = to_ticks(iteration.leading * block->ticks_a_second);
    const Ticks last = to_ticks(iteration.last * block->ticks_a_second);
    block->leading[job] = leading;
    block->last[job] = last;
    if (block->rate)
        block->rate[job] = 1 / (float)(int64_t)(leading + last);
    note_iteration(block, leading, last);
}

VECTORISED static void time_batch(Block *block, DueJobs jobs)
{
    _Alignas(CACHE_LINE) Draws draws;
    _Alignas(CACHE_LINE) double seconds[2][MAX_DRAWS];
    _Alignas(CACHE_LINE) Ticks leading[MAX_DRAWS], last[MAX_DRAWS];
    draws.count = jobs.count;
#pragma GCC unroll 4
    for (size_t i = 0; i < jobs.count; i++) {
        draws.job[i] = block->first + jobs.at[i];
        draws.iteration[i] = block->iterations[jobs.at[i]] + 1;
    }
    for (size_t i = 0; block->counts_on && i < jobs.count; i++)
        draws.iteration[i] =
            (uint64_t)problem_iteration_number(block->problem, draws.job[i], draws.iteration[i]);
    job_iterations(block->fleet, &draws, seconds[0], seconds[1]);
    int64_t least_leading = INT64_MAX, least_last = INT64_MAX;
    for (size_t i = 0; i < jobs.count; i++) {
        leading[i] = to_ticks(seconds[0][i] * block->ticks_a_second);
        last[i] = to_ticks(seconds[1][i] * block->ticks_a_second);
        least_leading = (int64_t)leading[i] < least_leading ? (int64_t)leading[i] : least_leading;
        least_last = (int64_t)last[i] < least_last ? (int64_t)last[i] : least_last;
    }
#pragma GCC unroll 4
    for (size_t i = 0; i < jobs.count; i++) {
        block->leading[jobs.at[i]] = leading[i];
        block->last[jobs.at[i]] = last[i];
    }
    note_iteration(block, (Ticks)least_leading, (Ticks)least_last);
}

void block_time_next_iterations(Block *block, DueJobs jobs)
{
    enum { FEWEST_IN_BATCH = 4 };
    while (FAST_PATHS && jobs.count >= FEWEST_IN_BATCH) {
        const size_t count = min_size(jobs.count, MAX_DRAWS);
        time_batch(block, (DueJobs){.at = jobs.at, .count = count});
        jobs = (DueJobs){.at = jobs.at + count, .count = jobs.count - count};
    }
    for (const BlockIndex *job = jobs.at; job < jobs.at + jobs.count; job++)
        block_time_iteration(block, *job, block->iterations[*job] + 1);
}

void block_wait_for_slot(Block *block, size_t job, Ticks now, double share_left)
{
    const double ready = (double)(block->due[job] - WAITING) / block->ticks_a_second;
    const double start = problem_next_start(block->problem, block->first + job, ready);
    const double wait = start * block->ticks_a_second - (double)now;
    block->due[job] = WAITING + now + to_ticks(wait);
    block->last[job] = to_ticks(wait / share_left);
    block_note_stage(block, WALL_CLOCK, block->last[job]);
}

void block_begin_rest(Block *block, size_t job, Ticks now)
{
    const double end =
        problem_resumption(block->problem, block->first + job) * block->ticks_a_second;
    block->due[job] = NEVER;
    if (end > (MAX_RUN_STEPS + MAX_WINDOW) * STEP_TICKS)
        return;
    const Ticks length = (Ticks)llrint(greater(end - (double)now, 1));
    block->due[job] = WAITING + now + length;
    /* A rest that is under way at time 0 is in the queue from the first. */
    if (block->iterations[job] > 0)
        block_note_stage(block, WALL_CLOCK, length);
}

/* Puts a job at phase x of its iteration. */
static void place_job(Block *block, size_t job, const ClockReadings *now, double x)
{
    const Waveform *waveform = block_waveform(block, job);
    const double duty = of_job(block->fleet->duty, block->first + job);
    const Stage *stage = stage_at(waveform, duty, x);
    const bool is_last = stage == last_stage(waveform);
    const double left = greater(stage_left(waveform, stage, duty, x), 1e-15);
    block_time_iteration(block, job, block->iterations[job]);
    if (block->stage)
        block->stage[job] = (uint8_t)(stage - waveform->stages);
    const Ticks whole = is_last ? block->last[job] : block->leading[job];
    block->due[job] = now->of[stage->clock] + to_ticks(left * (double)(int64_t)whole);
    if (is_last && block->fleet->cycle > 0)
        block_wait_for_slot(block, job, now->of[WALL_CLOCK] - WAITING, left);
}

static void *next_array(char *memory, size_t *used, size_t bytes)
{
    const size_t start = *used;
    *used += (bytes + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE;
    return memory ? memory + start : NULL;
}

/* Returns the bytes used. With no memory, it only counts them. */
static size_t lay_out(Block *block, char *memory)
{
    const size_t jobs = simd_batches(block->count) * SIMD_BATCH;
    const Fleet *fleet = block->fleet;
    size_t used = 0;
    block->iterations_differ = fleet_jitters(fleet) || fleet->cycle > 0;
    block->equal_weights = !fleet->net_weight.values;
    block->due = next_array(memory, &used, jobs * sizeof(Ticks));
    block->leading = next_array(memory, &used, jobs * sizeof(Ticks));
    block->last = next_array(memory, &used, jobs * sizeof(Ticks));
    block->weight = next_array(memory, &used, (block->equal_weights ? 1 : jobs) * sizeof(uint64_t));
    block->iterations = next_array(memory, &used, jobs * sizeof(uint32_t));
    if (has_fixed_rates(fleet))
        block->rate = next_array(memory, &used, jobs * sizeof(float));
    if (!takes_fast_path(fleet))
        block->stage = next_array(memory, &used, jobs);
    if (fleet->schedule.is_used)
        block->stops.entries = next_array(memory, &used, (jobs + 1) * sizeof(HeapEntry));
    if (!block->has_queues)
        return used;
    const size_t clocks = fleet->clocks.count;
    block->queues = next_array(memory, &used, clocks * sizeof(BucketQueue));
    BlockIndex *queued = next_array(memory, &used, clocks * jobs * sizeof(BlockIndex));
    for (size_t c = 0; memory && c < clocks; c++)
        block->queues[c] = (BucketQueue){.jobs = queued + c * jobs};
    return used;
}

size_t block_bytes(Block block)
{
    return lay_out(&block, NULL);
}

WeightSums block_start(Block *block, char *memory)
{
    const Fleet *fleet = block->fleet;
    const double *phases = block->problem->initial->phases + block->first;
    ClockReadings origin;
    for (size_t c = 0; c < MAX_CLOCKS; c++) {
        origin.of[c] = clock_base(c);
        block->shortest[c] = to_ticks(fleet->mean_period * block->ticks_a_second);
    }
    lay_out(block, memory);
    WeightSums sums = {0};
    for (size_t job = 0; job < block->count; job++) {
        const double share = of_job(fleet->net_weight, block->first + job);
        const uint64_t weight = (uint64_t)(int64_t)(share * FULL_WEIGHT + 0.5);
        block->iterations[job] = 0;
        block->counts_on |= floor(phases[job]) != 0;
        block->weight[block->equal_weights ? 0 : job] = weight;
        place_job(block, job, &origin, phases[job] - floor(phases[job]));
        if (block_activity(block, job) != ITERATING)
            block_begin_rest(block, job, 0);
        const Draw draw = block_draw(block, job);
        sums.all += weight;
        sums.drawn[draw.channel] += draw.weight;
    }
    list_stops(fleet, (JobRange){block->first, block->first + block->count},
               block->problem->duration, &block->stops);
    for (size_t job = block->count; job % SIMD_BATCH != 0; job++)
        block->due[job] = WAITING - 1;
    return sums;
}

void block_clear_queues(Block *block)
{
    for (size_t c = 0; block->has_queues && c < block->fleet->clocks.count; c++)
        block->queues[c].until = 0;
}

void block_kick(Block *block, const StageClocks *clocks, Ticks now, const double *phases,
                Edges *edges)
{
    const Ticks time = now - clocks->work.origin.time;
    ClockReadings readings;
    read_clocks(clocks, block->fleet->clocks.count, now, &readings);
    for (size_t job = 0; job < block->count; job++) {
        if (isnan(phases[block->first + job]) || block_activity(block, job) != ITERATING)
            continue;
        /* The fast path has no channel for the wall clock, where its jobs draw nothing. */
        const Draw before = block_draw(block, job);
        if (before.weight != 0)
            add_edge(edges, before, -1, time);
        place_job(block, job, &readings, phases[block->first + job]);
        add_edge(edges, block_draw(block, job), 1, time);
    }
    block_clear_queues(block);
}
