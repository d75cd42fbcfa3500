#include "dde/grid/block.h"

static Ticks to_ticks(double ticks)
{
    return (Ticks)(int64_t)(clamp(ticks, 1, MAX_ITERATION_STEPS * STEP_TICKS) + 0.5);
}

static Ticks shorter(Ticks a, Ticks b)
{
    return a < b ? a : b;
}

void block_time_iteration(Block *block, size_t job, uint64_t number)
{
    const Iteration iteration = problem_iteration(block->problem, block->first + job, number);
    const Ticks compute = to_ticks(iteration.compute * block->ticks_a_second);
    const Ticks comm = to_ticks(iteration.comm * block->ticks_a_second);
    block->compute[job] = compute;
    block->comm[job] = comm;
    block->rate[job] = 1 / (float)(int64_t)(compute + comm);
    block->shortest_compute = shorter(block->shortest_compute, compute);
    block->shortest_comm = shorter(block->shortest_comm, comm);
}

void block_wait_for_slot(Block *block, size_t job, Ticks now, double share_left)
{
    const double ready = (double)(block->due[job] - WAITING) / block->ticks_a_second;
    const double start = problem_next_start(block->problem, block->first + job, ready);
    const double wait = start * block->ticks_a_second - (double)now;
    block->due[job] = WAITING + now + to_ticks(wait);
    block->comm[job] = to_ticks(wait / share_left);
    block->shortest_comm = shorter(block->shortest_comm, block->comm[job]);
}

/* Puts a job at phase x of its iteration. */
static void place_job(Block *block, size_t job, ClockReading now, double x)
{
    const double duty = of_job(block->fleet->duty, block->first + job);
    block_time_iteration(block, job, block->iterations[job]);
    if (x < duty) {
        block->due[job] =
            now.work + to_ticks((1 - x / duty) * (double)(int64_t)block->compute[job]);
        return;
    }
    const double share_left = greater((1 - x) / (1 - duty), 1e-15);
    block->due[job] = WAITING + now.time + to_ticks(share_left * (double)(int64_t)block->comm[job]);
    if (block->fleet->cycle > 0)
        block_wait_for_slot(block, job, now.time, share_left);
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
    size_t used = 0;
    block->equal_weights = !block->fleet->net_weight.values;
    block->due = next_array(memory, &used, jobs * sizeof(Ticks));
    block->compute = next_array(memory, &used, jobs * sizeof(Ticks));
    block->comm = next_array(memory, &used, jobs * sizeof(Ticks));
    block->weight = next_array(memory, &used, (block->equal_weights ? 1 : jobs) * sizeof(uint64_t));
    block->iterations = next_array(memory, &used, jobs * sizeof(uint32_t));
    block->rate = next_array(memory, &used, jobs * sizeof(float));
    if (!block->has_queues)
        return used;
    block->finishes = next_array(memory, &used, sizeof(BucketQueue));
    block->starts = next_array(memory, &used, sizeof(BucketQueue));
    BlockIndex *queued = next_array(memory, &used, 2 * jobs * sizeof(BlockIndex));
    if (memory) {
        *block->finishes = (BucketQueue){.jobs = queued};
        *block->starts = (BucketQueue){.jobs = queued + jobs};
    }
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
    block->iterations_differ = fleet_jitters(fleet) || fleet->cycle > 0;
    block->shortest_compute = block->shortest_comm = WAITING / 2;
    lay_out(block, memory);
    WeightSums sums = {0};
    for (size_t job = 0; job < block->count; job++) {
        const double share = of_job(fleet->net_weight, block->first + job);
        const uint64_t weight = (uint64_t)(int64_t)(share * FULL_WEIGHT + 0.5);
        block->iterations[job] = 0;
        block->weight[block->equal_weights ? 0 : job] = weight;
        place_job(block, job, (ClockReading){0}, phases[job] - floor(phases[job]));
        sums.all += weight;
        sums.computing += block->due[job] < WAITING ? weight : 0;
    }
    for (size_t job = block->count; job % SIMD_BATCH != 0; job++)
        block->due[job] = WAITING - 1;
    return sums;
}

void block_clear_queues(Block *block)
{
    if (block->has_queues)
        block->finishes->until = block->starts->until = 0;
}

void block_kick(Block *block, const WorkClock *clock, Ticks now, const double *phases, Edges *edges)
{
    const Ticks time = now - clock->origin.time;
    for (size_t job = 0; job < block->count; job++) {
        if (isnan(phases[block->first + job]))
            continue;
        if (block->due[job] >= WAITING) {
            edges[time >> STEP_BITS].change += block_weight(block, job);
            edges[time >> STEP_BITS].moment += block_weight(block, job) * time;
        }
        place_job(block, job, work_clock_at(clock, now), phases[block->first + job]);
        assert(block->due[job] < WAITING);
    }
    block_clear_queues(block);
}
