/* The grid method: the speed is constant within a step, and is set by the exact mean load over the
   step one delay before. Edges keep their exact times within a step. Second order. */
#include "dde/grid.h"

#include "base/machine.h"
#include "dde/pacer.h"
#include "signal/order.h"

#include <stdlib.h>

_Static_assert(BLOCK_JOBS % ORDER_BATCH == 0, "a batch of jobs must lie within one block");

enum { JOBS_A_THREAD = 8 * BLOCK_JOBS, JOBS_BETWEEN_POLLS = 1 << 18 };

typedef struct {
    Stepper base;
    Problem problem;
    Block *blocks;       /* those of one group lie together */
    size_t *first_block; /* of each group */
    size_t block_count;
    int threads;
    size_t since_poll;
    Ticks now;
    Pacer pacer;
} Grid;

bool grid_uses_calendar(double windows_a_period)
{
    return windows_a_period > 40;
}

double grid_bytes(double jobs, double groups, double lag)
{
    return sizeof(Grid) + (floor(jobs / BLOCK_JOBS) + groups) * sizeof(Block) +
           groups * (sizeof(Team) + lag * sizeof(double));
}

static void advance_block(const Grid *grid, Block *block, Ticks until, Edges *edges)
{
    const Clock *clock = &grid->pacer.teams[block->group].clock;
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
            Team *team = &grid->pacer.teams[grid->blocks[i].group];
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
            advance_block(grid, block, time, &grid->pacer.teams[block->group].edges);
    grid->now = time;
    if (time == window_end(grid)) {
        pacer_settle(&grid->pacer);
        pacer_plan(&grid->pacer);
    }
}

static bool grid_advance(Stepper *stepper, double until, Error *error)
{
    Grid *grid = (Grid *)stepper;
    const Network *network = grid->problem.network;
    const Ticks target = (Ticks)llrint(until / grid->problem.step * STEP_TICKS);
    while (grid->now < target) {
        const Ticks end = window_end(grid);
        advance_within_window(grid, target < end ? target : end);
        grid->since_poll += network->fleet.count + network->group_count * MAX_WINDOW;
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
        Team *team = &grid->pacer.teams[block->group];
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

static void grid_read(const Stepper *stepper, size_t group, size_t first, size_t count, double *x,
                      double *iterations)
{
    const Grid *grid = (const Grid *)stepper;
    const Block *block = &grid->blocks[grid->first_block[group]];
    block += (first - block->first) / BLOCK_JOBS;
    const size_t slot = first - block->first;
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
    free(grid->first_block);
    free(grid);
}

static bool start_blocks(Grid *grid)
{
    const Network *network = grid->problem.network;
    grid->first_block = malloc(network->group_count * sizeof *grid->first_block);
    for (size_t i = 0; grid->first_block && i < network->group_count; i++) {
        const JobRange jobs = network->groups[i].bench.jobs;
        grid->first_block[i] = grid->block_count;
        grid->block_count += (jobs.end - jobs.first + BLOCK_JOBS - 1) / BLOCK_JOBS;
    }
    Block *block = grid->blocks = machine_allocate(grid->block_count * sizeof(Block));
    if (!grid->first_block || !block)
        return false;
    const double step = grid->problem.step, window = (double)grid->pacer.window * step;
    for (size_t i = 0; i < network->group_count; i++) {
        const JobRange jobs = network->groups[i].bench.jobs;
        Weights weights = {0, 0};
        for (size_t first = jobs.first; first < jobs.end; first += BLOCK_JOBS, block++) {
            block->fleet = &network->fleet;
            block->group = i;
            block->first = first;
            block->count = min_size(BLOCK_JOBS, jobs.end - first);
            block->ticks_a_second = STEP_TICKS / step;
            block->uses_calendar = grid_uses_calendar(network->fleet.mean_period / window);
            block_start(block, &weights);
        }
        team_weigh(&grid->pacer.teams[i], weights);
    }
    return true;
}

static Stepper *grid_create(const Problem *problem)
{
    Grid *grid = calloc(1, sizeof *grid);
    if (!grid)
        return NULL;
    grid->base.method = &grid_method;
    grid->problem = *problem;
    grid->threads = (int)min_size((size_t)problem->context->threads,
                                  problem->network->fleet.count / JOBS_A_THREAD);
    if (!pacer_start(&grid->pacer, &grid->problem) || !start_blocks(grid)) {
        grid_destroy(&grid->base);
        return NULL;
    }
    pacer_plan(&grid->pacer);
    return &grid->base;
}

const Method grid_method = {grid_create, grid_destroy, grid_advance, grid_kick,
                            grid_finish, grid_read,    grid_slowdown};
