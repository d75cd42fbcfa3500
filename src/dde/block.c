#include "dde/block.h"

#include "dde/events.h"

#include "fleet/scatter.h"

#include <math.h>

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
    block->is_plain = !block->uses_calendar && !fleet->draw.values;
    for (size_t slot = 0; slot < block->count; slot++) {
        const size_t job = block->first + slot;
        block->iterations[slot] = 0;
        block->weight[slot] = (uint64_t)(int64_t)(of_job(fleet->draw, job) * FULL_WEIGHT + 0.5);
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

static void finish_all(Pass *pass, const Agenda *agenda)
{
    Block *block = pass->block;
    finish_computing(pass, agenda);
    for (size_t i = 0; block->fleet->cycle > 0 && i < agenda->count; i++) {
        const size_t slot = agenda->slots[i];
        wait_for_slot(block, slot, block->due[slot] - WAITING - block->comm[slot], 1);
    }
}

static void start_all(Pass *pass, const Agenda *agenda)
{
    Block *block = pass->block;
    const bool iterations_differ = fleet_jitters(block->fleet) || block->fleet->cycle > 0;
    for (size_t i = 0; iterations_differ && i < agenda->count; i++)
        time_iteration(block, agenda->slots[i], block->iterations[agenda->slots[i]] + 1);
    start_computing(pass, agenda);
}

/* These jobs lie anywhere in the block, so their records are sent for as soon as they are known. */
static void take_candidates(Block *block, Moment from, Moment until, Agenda *candidates)
{
    calendar_take(&block->calendars[0], block->next, from.work, until.work, candidates);
    const size_t finishing = candidates->count;
    calendar_take(&block->calendars[1], block->next, from.time, until.time, candidates);
    for (size_t i = 0; i < candidates->count; i++) {
        const size_t slot = candidates->slots[i];
        __builtin_prefetch(i < finishing ? &block->comm[slot] : &block->compute[slot]);
        __builtin_prefetch(&block->due[slot]);
    }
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
    pass_begin(&pass, block, clock, edges);
    Agenda candidates, agenda;
    candidates.count = 0;
    if (block->uses_calendar)
        take_candidates(block, from, until, &candidates);

    /* One round is enough unless a job can start and finish between `from` and `until`. */
    for (int round = 0; round == 0 || block->shortest_compute <= until.work - from.work; round++) {
        sift(block, &candidates, 0, until.work, &agenda);
        if (round > 0 && agenda.count == 0)
            break;
        finish_all(&pass, &agenda);
        sift(block, &candidates, WAITING, until.time, &agenda);
        start_all(&pass, &agenda);
    }

    pass_end(&pass);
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
