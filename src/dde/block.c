#include "dde/block.h"

#include "fleet/scatter.h"

#include <math.h>

#define WAITING ((Ticks)1 << 63)

static Ticks to_ticks(double ticks)
{
    return (Ticks)(int64_t)(clamp(ticks, 1, MAX_ITERATION_STEPS * STEP_TICKS) + 0.5);
}

static void time_iteration(Block *block, size_t slot, uint64_t number)
{
    const Iteration iteration = job_iteration(block->fleet, block->first + slot, number);
    block->compute[slot] = to_ticks(iteration.compute * block->ticks_a_second);
    block->comm[slot] = to_ticks(iteration.comm * block->ticks_a_second);
    if (block->compute[slot] < block->shortest_compute)
        block->shortest_compute = block->compute[slot];
}

/* Holds a job back for its slot. It has `share_left` of its communication still to do at `now`. */
static void wait_for_slot(Block *block, size_t slot, Ticks now, double share_left)
{
    const double ready = (double)(block->due[slot] - WAITING) / block->ticks_a_second;
    const double wait =
        next_start(block->fleet, block->first + slot, ready) * block->ticks_a_second - (double)now;
    block->due[slot] = WAITING + now + to_ticks(wait);
    block->comm[slot] = to_ticks(wait / share_left);
}

/* Puts a job at phase x of its iteration, and says whether it is computing. */
static bool place_job(Block *block, size_t slot, Moment now, double x)
{
    const double duty = of_job(block->fleet->duty, block->first + slot);
    time_iteration(block, slot, block->iterations[slot]);
    if (x < duty) {
        block->due[slot] =
            now.work + to_ticks((1 - x / duty) * (double)(int64_t)block->compute[slot]);
        return true;
    }
    const double share_left = greater((1 - x) / (1 - duty), 1e-15);
    block->due[slot] =
        WAITING + now.time + to_ticks(share_left * (double)(int64_t)block->comm[slot]);
    if (block->fleet->cycle > 0)
        wait_for_slot(block, slot, now.time, share_left);
    return false;
}

static void file_job(Block *block, Slot slot)
{
    const Ticks due = block->due[slot];
    calendar_file(&block->calendars[due / WAITING], block->next, slot, due);
}

static void file_all(Block *block)
{
    if (!block->uses_calendar)
        return;
    calendar_clear(&block->calendars[0]);
    calendar_clear(&block->calendars[1]);
    for (size_t slot = 0; slot < block->count; slot++)
        file_job(block, (Slot)slot);
}

void block_start(Block *block, Weights *weights)
{
    const Fleet *fleet = block->fleet;
    block->shortest_compute = UINT64_MAX;
    block->is_plain = !block->uses_calendar && !fleet->weight.values;
    for (size_t slot = 0; slot < block->count; slot++) {
        const size_t job = block->first + slot;
        block->iterations[slot] = 0;
        block->weight[slot] = (uint64_t)(int64_t)(of_job(fleet->weight, job) * FULL_WEIGHT + 0.5);
        weights->all += block->weight[slot];
        if (place_job(block, slot, (Moment){0, 0}, fleet->phases[job] - floor(fleet->phases[job])))
            weights->computing += block->weight[slot];
    }
    file_all(block);
}

void block_kick(Block *block, const Clock *clock, Moment now, const double *phases, Edges *edges)
{
    const Ticks time = now.time - clock->origin.time;
    for (size_t slot = 0; slot < block->count; slot++) {
        if (isnan(phases[block->first + slot]))
            continue;
        if (block->due[slot] >= WAITING) {
            edges->change[time >> STEP_BITS] += block->weight[slot];
            edges->moment[time >> STEP_BITS] += block->weight[slot] * time;
        }
        place_job(block, slot, now, phases[block->first + slot]);
    }
    file_all(block);
}

/* A plain block sums each step's edges in one word: their number above bit 50, their times below.
 */
#define ONE_EDGE ((Ticks)1 << 50)

typedef struct {
    Block *block;
    const Clock *clock;
    Edges *edges;
    Ticks tallies[MAX_WINDOW];
} Pass;

/* `sign` is 1 for a start and -1 for a finish. */
ALWAYS_INLINE void add_edge(Pass *pass, bool plain, size_t slot, size_t step, Ticks time, int sign)
{
    if (plain) {
        pass->tallies[step] += (Ticks)sign * (ONE_EDGE + time);
        return;
    }
    const uint64_t change = (uint64_t)sign * pass->block->weight[slot];
    pass->edges->change[step] += change;
    pass->edges->moment[step] += change * time;
}

static void empty_tallies(Pass *pass)
{
    const uint64_t weight = pass->block->weight[0];
    for (size_t step = 0, steps = pass->clock->steps; step < steps; step++) {
        const uint64_t count = (uint64_t)((int64_t)(pass->tallies[step] + ONE_EDGE / 2) >> 50);
        pass->edges->change[step] += weight * count;
        pass->edges->moment[step] += weight * (pass->tallies[step] - count * ONE_EDGE);
    }
}

ALWAYS_INLINE void finish_compute(Pass *restrict pass, const Agenda *agenda, bool plain,
                                  bool crawls)
{
    Block *restrict block = pass->block;
    const Clock *clock = pass->clock;
    const Moment origin = clock->origin;
#pragma GCC unroll 4
    for (size_t i = 0, count = agenda->count; i < count; i++) {
        const size_t slot = agenda->slots[i];
        const Ticks work = block->due[slot] - origin.work;
        const size_t step = clock_step_reaching(clock, work, crawls);
        const Ticks time = along(&clock->time_by_work, step, work);
        add_edge(pass, plain, slot, step, time, -1);
        block->due[slot] = WAITING + origin.time + time + block->comm[slot];
    }
}

ALWAYS_INLINE void start_compute(Pass *restrict pass, const Agenda *agenda, bool plain)
{
    Block *restrict block = pass->block;
    const Clock *clock = pass->clock;
    const Moment origin = clock->origin;
#pragma GCC unroll 4
    for (size_t i = 0, count = agenda->count; i < count; i++) {
        const size_t slot = agenda->slots[i];
        const Ticks time = block->due[slot] - (WAITING + origin.time);
        const size_t step = time >> STEP_BITS;
        add_edge(pass, plain, slot, step, time, 1);
        block->due[slot] =
            origin.work + along(&clock->work_by_time, step, time) + block->compute[slot];
        block->iterations[slot]++;
    }
}

/* These two give each combination of constants its own loop, with every register to itself. */
__attribute__((noinline)) static void finish_all(Pass *pass, const Agenda *agenda)
{
    const bool plain = pass->block->is_plain, crawls = pass->clock->crawls;
    if (plain && !crawls)
        finish_compute(pass, agenda, true, false);
    else
        finish_compute(pass, agenda, false, true);
    Block *block = pass->block;
    for (size_t i = 0; block->fleet->cycle > 0 && i < agenda->count; i++) {
        const size_t slot = agenda->slots[i];
        wait_for_slot(block, slot, block->due[slot] - WAITING - block->comm[slot], 1);
    }
}

__attribute__((noinline)) static void start_all(Pass *pass, const Agenda *agenda)
{
    Block *block = pass->block;
    const bool iterations_differ = fleet_jitters(block->fleet) || block->fleet->cycle > 0;
    for (size_t i = 0; iterations_differ && i < agenda->count; i++)
        time_iteration(block, agenda->slots[i], block->iterations[agenda->slots[i]] + 1);
    if (block->is_plain)
        start_compute(pass, agenda, true);
    else
        start_compute(pass, agenda, false);
}

static void sift(const Block *block, const Agenda *candidates, Ticks base, Ticks limit,
                 Agenda *agenda)
{
    if (block->uses_calendar)
        sift_some(block->due, candidates, base, limit, agenda);
    else
        sift_all(block->due, block->count, base, limit, agenda);
}

void block_advance(Block *block, const Clock *clock, Moment from, Moment until, Edges *edges)
{
    Pass pass;
    pass.block = block, pass.clock = clock, pass.edges = edges;
    Agenda candidates, agenda;
    candidates.count = 0;
    if (block->uses_calendar) {
        calendar_take(&block->calendars[0], block->next, from.work, until.work, &candidates);
        calendar_take(&block->calendars[1], block->next, from.time, until.time, &candidates);
    }
    if (block->is_plain)
        memset(pass.tallies, 0, clock->steps * sizeof *pass.tallies);

    /* One round is enough unless a job can start and finish between `from` and `until`. */
    for (int round = 0; round == 0 || block->shortest_compute <= until.work - from.work; round++) {
        sift(block, &candidates, 0, until.work, &agenda);
        if (round > 0 && agenda.count == 0)
            break;
        finish_all(&pass, &agenda);
        sift(block, &candidates, WAITING, until.time, &agenda);
        start_all(&pass, &agenda);
    }

    if (block->is_plain)
        empty_tallies(&pass);
    for (size_t i = 0; i < candidates.count; i++)
        file_job(block, candidates.slots[i]);
}

VECTORISED void block_read(const Block *block, Moment now, size_t first, size_t count, double *x)
{
    const Ticks *due = block->due + first, *compute = block->compute + first;
    const Ticks *comm = block->comm + first;
    /* A wait for a slot is no fixed share of the iteration, so each part has its own scale. */
    for (size_t i = 0; block->fleet->cycle > 0 && i < count; i++) {
        const double duty = of_job(block->fleet->duty, block->first + first + i);
        x[i] = due[i] < WAITING
                   ? duty * (1 - (double)(due[i] - now.work) / (double)compute[i])
                   : 1 - (1 - duty) * (double)(due[i] - WAITING - now.time) / (double)comm[i];
    }
    if (block->fleet->cycle > 0)
        return;
#pragma omp simd
    for (size_t i = 0; i < count; i++) {
        const Ticks length = compute[i] + comm[i];
        const Ticks reached =
            (int64_t)due[i] < 0 ? length + (WAITING + now.time) : compute[i] + now.work;
        x[i] = ticks_to_double(reached - due[i]) / ticks_to_double(length);
    }
}
