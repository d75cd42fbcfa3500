/* The grid method: the speed is constant within a step, and is set by the exact mean load over the
   step one delay before. Edges keep their exact times within a step. Second order. */
#include "dde/grid.h"

#include "base/machine.h"
#include "dde/pacer.h"
#include "signal/order.h"

#include <stdlib.h>

/* A long window works on all of a block, which should stay in the first caches. In a short one, the
   cost of visiting a block at all counts for more. */
enum { BLOCK_JOBS = 4096, JOBS_A_THREAD = 1 << 15, JOBS_BETWEEN_POLLS = 1 << 18 };

_Static_assert(BLOCK_JOBS *MAX_WINDOW <= TALLY_ROOM, "a tally must hold a block's edges");
_Static_assert(BLOCK_JOBS % ORDER_BATCH == 0, "a batch of jobs must lie within one block");

typedef struct {
    Stepper base;
    Problem problem;
    Block *blocks;       /* those of one group lie together */
    size_t *first_block; /* of each group */
    size_t block_count, block_jobs;
    char *memory; /* of all the blocks */
    int threads;
    size_t since_poll;
    Ticks now;
    Pacer pacer;
} Grid;

bool grid_windows_are_short(double windows_a_period)
{
    return windows_a_period > 14;
}

double grid_bytes(double jobs, double groups, double lag)
{
    return sizeof(Grid) + 44 * jobs + groups * (sizeof(Team) + lag * sizeof(double));
}

static void advance_block(const Grid *grid, Block *block, Ticks until, Edges *edges)
{
    const Clock *clock = &grid->pacer.teams[block->plan.group].clock;
    block_advance(block, clock, clock_at(clock, grid->now), clock_at(clock, until), edges);
}

static void hand_in(Edges *edges, Team *team)
{
#pragma omp critical
    for (size_t step = 0; step < team->clock.steps; step++) {
        team->edges.change[step] += edges->change[step];
        team->edges.moment[step] += edges->moment[step];
        edges->change[step] = edges->moment[step] = 0;
    }
}

static void advance_in_parallel(Grid *grid, Ticks until)
{
#pragma omp parallel num_threads(grid->threads)
    {
        Edges edges;
        for (size_t step = 0; step < grid->pacer.window; step++)
            edges.change[step] = edges.moment[step] = 0;
        Team *in_hand = NULL;
#pragma omp for schedule(static) nowait
        for (size_t i = 0; i < grid->block_count; i++) {
            Team *team = &grid->pacer.teams[grid->blocks[i].plan.group];
            if (in_hand && in_hand != team)
                hand_in(&edges, in_hand);
            in_hand = team;
            advance_block(grid, &grid->blocks[i], until, &edges);
        }
        if (in_hand)
            hand_in(&edges, in_hand);
    }
}

static Ticks window_end(const Grid *grid)
{
    return clock_end(&grid->pacer.teams->clock).time;
}

/* Takes the jobs to `time`, at most the window's end, where the next window opens. */
static void advance_within_window(Grid *grid, Ticks time)
{
    if (grid->threads > 1)
        advance_in_parallel(grid, time);
    else
        for (Block *block = grid->blocks; block < grid->blocks + grid->block_count; block++)
            advance_block(grid, block, time, &grid->pacer.teams[block->plan.group].edges);
    grid->now = time;
    if (time == window_end(grid)) {
        pacer_settle(&grid->pacer);
        pacer_plan(&grid->pacer);
    }
}

static bool grid_advance(Stepper *stepper, double until, Error *error)
{
    Grid *grid = (Grid *)stepper;
    const ControlTree *tree = grid->problem.tree;
    const Ticks target = (Ticks)llrint(until / grid->problem.step * STEP_TICKS);
    while (grid->now < target) {
        const Ticks end = window_end(grid);
        advance_within_window(grid, target < end ? target : end);
        grid->since_poll += tree->fleet.count + tree->group_count * MAX_WINDOW;
        if (grid->since_poll < JOBS_BETWEEN_POLLS)
            continue;
        grid->since_poll = 0;
        const double done = (double)(grid->now >> STEP_BITS) / (double)grid->pacer.steps;
        if (!context_proceed(grid->problem.context, done, error))
            return false;
    }
    return true;
}

static bool grid_kick(Stepper *stepper, const double *phases)
{
    Grid *grid = (Grid *)stepper;
    for (Block *block = grid->blocks; block < grid->blocks + grid->block_count; block++) {
        Team *team = &grid->pacer.teams[block->plan.group];
        block_kick(block, &team->clock, clock_at(&team->clock, grid->now), phases, &team->edges);
    }
    return true;
}

static void grid_finish(Stepper *stepper)
{
    Grid *grid = (Grid *)stepper;
    while (grid->problem.taps->whole->meter.now < grid->problem.duration)
        advance_within_window(grid, window_end(grid));
}

static const Block *block_of(const Grid *grid, size_t group, size_t job)
{
    const Block *first = &grid->blocks[grid->first_block[group]];
    return first + (job - first->plan.first) / grid->block_jobs;
}

static void grid_glance(const Stepper *stepper, size_t group, size_t first, size_t count, float *x)
{
    const Grid *grid = (const Grid *)stepper;
    const Block *block = block_of(grid, group, first);
    block_glance(block, clock_at(&grid->pacer.teams[group].clock, grid->now),
                 first - block->plan.first, count, x);
}

static void grid_read(const Stepper *stepper, size_t group, size_t first, size_t count, double *x,
                      double *iterations)
{
    const Grid *grid = (const Grid *)stepper;
    const Block *block = block_of(grid, group, first);
    const size_t slot = first - block->plan.first;
    block_read(block, clock_at(&grid->pacer.teams[group].clock, grid->now), slot, count, x);
    for (size_t i = 0; iterations && i < count; i++)
        iterations[i] = block->iterations[slot + i];
}

static double grid_slowdown(const Stepper *stepper, size_t group)
{
    const Grid *grid = (const Grid *)stepper;
    const Team *team = &grid->pacer.teams[group];
    return team->pieces.slowdown[(grid->now - team->clock.origin.time) >> STEP_BITS];
}

static void grid_destroy(Stepper *stepper)
{
    Grid *grid = (Grid *)stepper;
    pacer_free(&grid->pacer);
    free(grid->blocks);
    free(grid->memory);
    free(grid->first_block);
    free(grid);
}

static bool plan_blocks(Grid *grid)
{
    const ControlTree *tree = grid->problem.tree;
    const double step = grid->problem.step;
    BlockPlan plan = {&tree->fleet, .ticks_a_second = STEP_TICKS / step,
                      .has_short_windows = grid_windows_are_short(
                          tree->fleet.mean_period / ((double)grid->pacer.window * step))};
    grid->block_jobs = plan.has_short_windows && grid->pacer.window * MAX_BLOCK_JOBS <= TALLY_ROOM
                           ? MAX_BLOCK_JOBS
                           : BLOCK_JOBS;
    grid->first_block = malloc(tree->group_count * sizeof *grid->first_block);
    grid->blocks =
        malloc((tree->fleet.count / grid->block_jobs + tree->group_count) * sizeof(Block));
    if (!grid->first_block || !grid->blocks)
        return false;
    for (; plan.group < tree->group_count; plan.group++) {
        const JobRange jobs = tree->groups[plan.group].bench.jobs;
        grid->first_block[plan.group] = grid->block_count;
        for (plan.first = jobs.first; plan.first < jobs.end; plan.first += plan.count) {
            plan.count = min_size(grid->block_jobs, jobs.end - plan.first);
            grid->blocks[grid->block_count++].plan = plan;
        }
    }
    return true;
}

static bool start_blocks(Grid *grid)
{
    size_t *offsets = calloc(grid->block_count + 1, sizeof *offsets);
    for (size_t i = 0; offsets && i < grid->block_count; i++)
        offsets[i + 1] = offsets[i] + block_bytes(grid->blocks[i].plan);
    grid->memory = offsets ? machine_allocate(offsets[grid->block_count]) : NULL;
    const size_t count = grid->memory ? grid->block_count : 0;
#pragma omp parallel for schedule(static) num_threads(grid->threads)
    for (size_t i = 0; i < count; i++) {
        Block *block = &grid->blocks[i];
        const Weights weights = block_start(block, block->plan, grid->memory + offsets[i]);
#pragma omp critical
        team_weigh(&grid->pacer.teams[block->plan.group], weights);
    }
    free(offsets);
    return grid->memory != NULL;
}

static Stepper *grid_create(const Problem *problem)
{
    Grid *grid = calloc(1, sizeof *grid);
    if (!grid)
        return NULL;
    grid->base.method = &grid_method;
    grid->problem = *problem;
    grid->threads = (int)min_size((size_t)problem->context->threads,
                                  max_size(problem->tree->fleet.count / JOBS_A_THREAD, 1));
    if (!pacer_start(&grid->pacer, &grid->problem) || !plan_blocks(grid) || !start_blocks(grid)) {
        grid_destroy(&grid->base);
        return NULL;
    }
    pacer_plan(&grid->pacer);
    return &grid->base;
}

const Method grid_method = {grid_create, grid_destroy, grid_advance, grid_kick,
                            grid_finish, grid_read,    grid_glance,  grid_slowdown};
