/* The grid method: the speed is constant within a step, and is set by the exact mean load over the
   step one delay before. Edges keep their exact times within a step. Second order. */
#include "dde/grid.h"

#include "base/machine.h"
#include "dde/pacer.h"
#include "signal/order.h"

#include <stdlib.h>

_Static_assert(BLOCK_JOBS % ORDER_BATCH == 0, "a batch of jobs must lie within one block");

enum { BLOCKS_A_THREAD = 8, JOBS_BETWEEN_POLLS = 1 << 18 };

typedef struct {
    Stepper base;
    Problem problem;
    Block *blocks;
    size_t block_count;
    int threads;
    size_t since_poll;
    Moment now;
    Pacer pacer;
    Clock clock;
    Edges edges;
} Grid;

bool grid_uses_calendar(double windows_a_period)
{
    return windows_a_period > 40;
}

double grid_bytes(double jobs, double lag)
{
    return sizeof(Grid) + ceil(jobs / BLOCK_JOBS) * sizeof(Block) + lag * sizeof(double);
}

static void advance_in_parallel(Grid *grid, Moment until)
{
#pragma omp parallel num_threads(grid->threads)
    {
        Edges edges;
        for (size_t step = 0; step < grid->clock.steps; step++)
            edges.change[step] = edges.moment[step] = 0;
#pragma omp for schedule(static) nowait
        for (size_t i = 0; i < grid->block_count; i++)
            block_advance(&grid->blocks[i], &grid->clock, grid->now, until, &edges);
#pragma omp critical
        for (size_t step = 0; step < grid->clock.steps; step++) {
            grid->edges.change[step] += edges.change[step];
            grid->edges.moment[step] += edges.moment[step];
        }
    }
}

/* Takes the jobs to `time`, at most the window's end, where the next window opens. */
static void advance_within_window(Grid *grid, Ticks time)
{
    Clock *clock = &grid->clock;
    const Moment until = clock_at(clock, time);
    if (grid->threads > 1)
        advance_in_parallel(grid, until);
    else
        for (size_t i = 0; i < grid->block_count; i++)
            block_advance(&grid->blocks[i], clock, grid->now, until, &grid->edges);
    grid->now = until;
    if (time == clock_end(clock).time) {
        pacer_settle(&grid->pacer, clock, &grid->edges);
        pacer_plan(&grid->pacer, clock);
    }
}

static bool grid_advance(Stepper *stepper, double until, Error *error)
{
    Grid *grid = (Grid *)stepper;
    const Ticks target = (Ticks)llrint(until / grid->problem.step * STEP_TICKS);
    while (grid->now.time < target) {
        const Ticks end = clock_end(&grid->clock).time;
        advance_within_window(grid, target < end ? target : end);
        grid->since_poll += grid->problem.fleet->count + MAX_WINDOW;
        if (grid->since_poll < JOBS_BETWEEN_POLLS)
            continue;
        grid->since_poll = 0;
        const double done = (double)(grid->now.time >> STEP_BITS) / (double)grid->pacer.steps;
        if (!context_proceed(grid->problem.context, done, error))
            return false;
    }
    return true;
}

static bool grid_kick(Stepper *stepper, const double *phases)
{
    Grid *grid = (Grid *)stepper;
    for (size_t i = 0; i < grid->block_count; i++)
        block_kick(&grid->blocks[i], &grid->clock, grid->now, phases, &grid->edges);
    return true;
}

static void grid_finish(Stepper *stepper)
{
    Grid *grid = (Grid *)stepper;
    while (grid->problem.meter->now < grid->problem.duration)
        advance_within_window(grid, clock_end(&grid->clock).time);
}

static void grid_read(const Stepper *stepper, size_t first, size_t count, double *x,
                      double *iterations)
{
    const Grid *grid = (const Grid *)stepper;
    const Block *block = &grid->blocks[first / BLOCK_JOBS];
    block_read(block, grid->now, first % BLOCK_JOBS, count, x);
    for (size_t i = 0; iterations && i < count; i++)
        iterations[i] = block->iterations[first % BLOCK_JOBS + i];
}

static void grid_destroy(Stepper *stepper)
{
    Grid *grid = (Grid *)stepper;
    pacer_free(&grid->pacer);
    free(grid->blocks);
    free(grid);
}

static Weights start_blocks(Grid *grid)
{
    const Problem *problem = &grid->problem;
    const double window =
        (double)pacer_window(problem->delay, problem->step, problem->fleet->mean_period) *
        problem->step;
    Weights weights = {0, 0};
    for (size_t i = 0; i < grid->block_count; i++) {
        Block *block = &grid->blocks[i];
        block->fleet = problem->fleet;
        block->first = i * BLOCK_JOBS;
        block->count = min_size(BLOCK_JOBS, problem->fleet->count - block->first);
        block->ticks_a_second = STEP_TICKS / problem->step;
        block->uses_calendar = grid_uses_calendar(problem->fleet->mean_period / window);
        block_start(block, &weights);
    }
    return weights;
}

static Stepper *grid_create(const Problem *problem)
{
    Grid *grid = calloc(1, sizeof *grid);
    if (!grid)
        return NULL;
    grid->base.method = &grid_method;
    grid->problem = *problem;
    grid->block_count = (problem->fleet->count + BLOCK_JOBS - 1) / BLOCK_JOBS;
    grid->threads =
        (int)min_size((size_t)problem->context->threads, grid->block_count / BLOCKS_A_THREAD);
    grid->blocks = machine_allocate(grid->block_count * sizeof(Block));
    if (!grid->blocks || !pacer_start(&grid->pacer, &grid->problem, start_blocks(grid))) {
        grid_destroy(&grid->base);
        return NULL;
    }
    pacer_plan(&grid->pacer, &grid->clock);
    return &grid->base;
}

const Method grid_method = {grid_create, grid_destroy, grid_advance,
                            grid_kick,   grid_finish,  grid_read};
