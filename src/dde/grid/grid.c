#include "dde/grid/grid.h"

#include "base/machine.h"
#include "dde/grid/block_advance.h"
#include "dde/grid/block_phases.h"
#include "dde/grid/feedback.h"
#include "dde/grid/step_size.h"
#include "dde/grid/undelayed.h"

/* A scan reads all of a block, which should stay in the first caches. With queues, the cost of
   visiting a block at all counts for more, so blocks are as large as they can be. */
enum { SCANNED_BLOCK_JOBS = 4096, JOBS_A_THREAD = 1 << 15, JOBS_BETWEEN_REPORTS = 1 << 18 };

_Static_assert(SCANNED_BLOCK_JOBS % ORDER_BATCH == 0, "a batch of jobs must lie within one block");

typedef struct {
    Stepper base;
    Block *blocks;       /* those of one group lie together */
    size_t *first_block; /* of each group */
    size_t block_count, block_jobs;
    char *memory; /* of all the blocks */
    int threads;
    bool is_undelayed;
    size_t jobs_since_report;
    Ticks now;
    Feedback feedback;
} Grid;

static void add_edges(const Feedback *feedback, GroupState *group, Edges *edges)
{
#pragma omp critical
    for (size_t c = 0; c < feedback->channels; c++)
        for (size_t step = 0; step < feedback->window.count; step++) {
            group->edges[c].change[step] += edges[c].change[step];
            group->edges[c].moment[step] += edges[c].moment[step];
            edges[c].change[step] = edges[c].moment[step] = 0;
        }
}

/* Each thread sums its own edges, and adds them to a group's when it moves on to another. */
static void advance_in_parallel(Grid *grid, Ticks until)
{
#pragma omp parallel num_threads(grid->threads)
    {
        Edges edges[MAX_CHANNELS];
        for (size_t c = 0; c < grid->feedback.channels; c++)
            for (size_t step = 0; step < grid->feedback.window.count; step++)
                edges[c].change[step] = edges[c].moment[step] = 0;
        GroupState *last = NULL;
#pragma omp for schedule(static) nowait
        for (size_t i = 0; i < grid->block_count; i++) {
            GroupState *group = &grid->feedback.groups[grid->blocks[i].group];
            if (last && last != group)
                add_edges(&grid->feedback, last, edges);
            last = group;
            block_advance(&grid->blocks[i], &group->clocks, grid->now, until, edges);
        }
        if (last)
            add_edges(&grid->feedback, last, edges);
    }
}

static Ticks window_end(const Grid *grid)
{
    return (grid->feedback.window.first + grid->feedback.window.count) * STEP_TICKS;
}

/* Takes the jobs to `time`, at most the window's end, where the next window opens. */
static void advance_within_window(Grid *grid, Ticks time)
{
    assert(time > grid->now && time <= window_end(grid));
    if (grid->threads > 1) {
        advance_in_parallel(grid, time);
    } else {
        for (Block *block = grid->blocks; block < grid->blocks + grid->block_count; block++) {
            GroupState *group = &grid->feedback.groups[block->group];
            block_advance(block, &group->clocks, grid->now, time, group->edges);
        }
    }
    grid->now = time;
    if (time == window_end(grid)) {
        feedback_close_window(&grid->feedback);
        feedback_open_window(&grid->feedback);
    }
}

/* Takes the jobs some way towards the target. */
static void advance_towards(Grid *grid, Ticks target)
{
    const Ticks end = window_end(grid), steps = (target - grid->now) / STEP_TICKS;
    if (!grid->is_undelayed || grid->now % STEP_TICKS != 0 || steps == 0) {
        advance_within_window(grid, target < end ? target : end);
        return;
    }
    undelayed_advance(&grid->feedback, grid->blocks, min_size(steps, MAX_PIECES));
    grid->now = grid->feedback.window.first * STEP_TICKS;
}

static bool grid_advance(Stepper *stepper, double until, Error *error)
{
    Grid *grid = (Grid *)stepper;
    const Problem *problem = stepper->problem;
    const Ticks target = ticks_at(until, problem->step);
    while (grid->now < target) {
        advance_towards(grid, target);
        grid->jobs_since_report +=
            problem->tree->fleet.count + problem->tree->group_count * MAX_WINDOW;
        if (grid->jobs_since_report < JOBS_BETWEEN_REPORTS)
            continue;
        grid->jobs_since_report = 0;
        const double done = (double)(grid->now >> STEP_BITS) / (double)grid->feedback.run_steps;
        if (!context_proceed(problem->context, done, error))
            return false;
    }
    return true;
}

static bool grid_kick(Stepper *stepper, const double *phases)
{
    Grid *grid = (Grid *)stepper;
    for (Block *block = grid->blocks; block < grid->blocks + grid->block_count; block++) {
        GroupState *group = &grid->feedback.groups[block->group];
        block_kick(block, &group->clocks, grid->now, phases, group->edges);
    }
    return true;
}

static void grid_finish(Stepper *stepper, ControllerState *final)
{
    Grid *grid = (Grid *)stepper;
    const Steps *window = &grid->feedback.window;
    while ((double)window->first * window->length < window->run_end)
        advance_within_window(grid, window_end(grid));
    for (size_t i = 0; final && i < stepper->problem->tree->controller_count; i++)
        final[i].law = grid->feedback.controllers[i].law;
}

static const Block *block_of(const Grid *grid, JobBatch batch)
{
    const Block *first = &grid->blocks[grid->first_block[batch.group]];
    return first + (batch.first - first->first) / grid->block_jobs;
}

static void read_clocks_now(const Grid *grid, size_t group, ClockReadings *now)
{
    read_clocks(&grid->feedback.groups[group].clocks, grid->base.problem->tree->fleet.clocks.count,
                grid->now, now);
}

static void grid_read_phases(const Stepper *stepper, JobBatch batch, double *x, double *iterations)
{
    const Grid *grid = (const Grid *)stepper;
    const Block *block = block_of(grid, batch);
    const size_t first = batch.first - block->first;
    ClockReadings now;
    read_clocks_now(grid, batch.group, &now);
    block_read_phases(block, &now, first, batch.count, x);
    for (size_t i = 0; i < batch.count; i++)
        iterations[i] = block->iterations[first + i];
}

static void grid_read_phases_f32(const Stepper *stepper, JobBatch batch, float *x)
{
    const Grid *grid = (const Grid *)stepper;
    const Block *block = block_of(grid, batch);
    ClockReadings now;
    read_clocks_now(grid, batch.group, &now);
    block_read_phases_f32(block, &now, batch.first - block->first, batch.count, x);
}

static double grid_slowdown(const Stepper *stepper, size_t group)
{
    const Grid *grid = (const Grid *)stepper;
    const GroupState *state = &grid->feedback.groups[group];
    return state->pieces.slowdown[(grid->now - state->clocks.work.origin.time) >> STEP_BITS];
}

static void grid_destroy(Stepper *stepper)
{
    Grid *grid = (Grid *)stepper;
    feedback_free(&grid->feedback);
    free(grid->blocks);
    free(grid->memory);
    free(grid->first_block);
    free(grid);
}

static bool cut_into_blocks(Grid *grid, const Problem *problem)
{
    const ControlTree *tree = problem->tree;
    const double window = (double)grid->feedback.window_steps * problem->step;
    Block block = {
        .problem = problem,
        .fleet = &tree->fleet,
        .ticks_a_second = STEP_TICKS / problem->step,
        .has_queues = FAST_PATHS && windows_are_short(tree->fleet.mean_period / window),
    };
    grid->block_jobs = block.has_queues ? MAX_BLOCK_JOBS : SCANNED_BLOCK_JOBS;
    grid->first_block = malloc(tree->group_count * sizeof *grid->first_block);
    grid->blocks = calloc(tree->fleet.count / grid->block_jobs + tree->group_count, sizeof block);
    if (!grid->first_block || !grid->blocks)
        return false;
    for (; block.group < tree->group_count; block.group++) {
        const JobRange jobs = tree->groups[block.group].jobs;
        grid->first_block[block.group] = grid->block_count;
        for (block.first = jobs.first; block.first < jobs.end; block.first += block.count) {
            block.count = min_size(grid->block_jobs, jobs.end - block.first);
            grid->blocks[grid->block_count++] = block;
        }
    }
    return true;
}

/* Each thread first touches the blocks that it will advance, which puts them in its own memory. */
static bool start_blocks(Grid *grid)
{
    size_t *offsets = calloc(grid->block_count + 1, sizeof *offsets);
    if (!offsets)
        return false;
    for (size_t i = 0; i < grid->block_count; i++)
        offsets[i + 1] = offsets[i] + block_bytes(grid->blocks[i]);
    grid->memory = machine_allocate(offsets[grid->block_count]);
    const size_t count = grid->memory ? grid->block_count : 0;
#pragma omp parallel for schedule(static) num_threads(grid->threads)
    for (size_t i = 0; i < count; i++) {
        const WeightSums weights = block_start(&grid->blocks[i], grid->memory + offsets[i]);
#pragma omp critical
        feedback_add_weights(&grid->feedback, grid->blocks[i].group, weights);
    }
    free(offsets);
    return grid->memory != NULL;
}

static Stepper *grid_create(const Problem *problem)
{
    Grid *grid = calloc(1, sizeof *grid);
    if (!grid)
        return NULL;
    grid->base = (Stepper){.method = &grid_method, .problem = problem};
    const size_t useful_threads = max_size(problem->tree->fleet.count / JOBS_A_THREAD, 1);
    grid->threads = (int)min_size((size_t)problem->context->threads, useful_threads);
    if (!feedback_init(&grid->feedback, problem) || !cut_into_blocks(grid, problem) ||
        !start_blocks(grid)) {
        grid_destroy(&grid->base);
        return NULL;
    }
    grid->is_undelayed = grid->block_count == 1 && undelayed_applies(&grid->feedback, grid->blocks);
    feedback_open_window(&grid->feedback);
    return &grid->base;
}

const Method grid_method = {
    .create = grid_create,
    .destroy = grid_destroy,
    .advance = grid_advance,
    .kick = grid_kick,
    .finish = grid_finish,
    .read_phases = grid_read_phases,
    .read_phases_f32 = grid_read_phases_f32,
    .slowdown = grid_slowdown,
};
