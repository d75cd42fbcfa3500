#include "dde/block.h"

#include "dde/convoy.h"
#include "fleet/scatter.h"

#include <math.h>

enum { LINE = 64 };

static Ticks to_ticks(double ticks)
{
    return (Ticks)(int64_t)(clamp(ticks, 1, MAX_ITERATION_STEPS * STEP_TICKS) + 0.5);
}

static Ticks shorter(Ticks a, Ticks b)
{
    return a < b ? a : b;
}

static void time_iteration(Block *block, size_t slot, uint64_t number)
{
    const Iteration iteration = job_iteration(block->plan.fleet, block->plan.first + slot, number);
    const Ticks compute = block->compute[slot] =
        to_ticks(iteration.compute * block->plan.ticks_a_second);
    const Ticks comm = block->comm[slot] = to_ticks(iteration.comm * block->plan.ticks_a_second);
    block->pace[slot] = 1 / (float)(int64_t)(compute + comm);
    block->shortest_compute = shorter(block->shortest_compute, compute);
    block->shortest_comm = shorter(block->shortest_comm, comm);
}

/* Holds a job back for its slot. It has `share_left` of its communication still to do at `now`. */
static void wait_for_slot(Block *block, size_t slot, Ticks now, double share_left)
{
    const BlockPlan *plan = &block->plan;
    const double ready = (double)(block->due[slot] - WAITING) / plan->ticks_a_second;
    const double wait =
        next_start(plan->fleet, plan->first + slot, ready) * plan->ticks_a_second - (double)now;
    block->due[slot] = WAITING + now + to_ticks(wait);
    block->comm[slot] = to_ticks(wait / share_left);
    block->shortest_comm = shorter(block->shortest_comm, block->comm[slot]);
}

/* Puts a job at phase x of its iteration, and says whether it is computing. */
static bool place_job(Block *block, size_t slot, Moment now, double x)
{
    const double duty = of_job(block->plan.fleet->duty, block->plan.first + slot);
    time_iteration(block, slot, block->iterations[slot]);
    if (x < duty) {
        block->due[slot] =
            now.work + to_ticks((1 - x / duty) * (double)(int64_t)block->compute[slot]);
        return true;
    }
    const double share_left = greater((1 - x) / (1 - duty), 1e-15);
    block->due[slot] =
        WAITING + now.time + to_ticks(share_left * (double)(int64_t)block->comm[slot]);
    if (block->plan.fleet->cycle > 0)
        wait_for_slot(block, slot, now.time, share_left);
    return false;
}

static void *carve(char *memory, size_t *used, size_t bytes)
{
    const size_t start = *used;
    *used += (bytes + LINE - 1) / LINE * LINE;
    return memory ? memory + start : NULL;
}

/* Returns the bytes used. With no memory, that is all that it is good for. */
static size_t lay_out(Block *block, char *memory)
{
    const size_t jobs = squads_for(block->plan.count) * SQUAD;
    size_t used = 0;
    block->due = carve(memory, &used, jobs * sizeof(Ticks));
    block->compute = carve(memory, &used, jobs * sizeof(Ticks));
    block->comm = carve(memory, &used, jobs * sizeof(Ticks));
    block->weight =
        carve(memory, &used, (block->plan.fleet->draw.values ? jobs : 1) * sizeof(uint64_t));
    block->iterations = carve(memory, &used, jobs * sizeof(uint32_t));
    block->pace = carve(memory, &used, jobs * sizeof(float));
    if (!block->plan.has_short_windows)
        return used;
    block->schedules = carve(memory, &used, 2 * sizeof(Schedule));
    for (size_t i = 0; i < 2; i++) {
        Slot *slots = carve(memory, &used, jobs * sizeof(Slot));
        if (memory)
            block->schedules[i] = (Schedule){.slots = slots};
    }
    return used;
}

size_t block_bytes(BlockPlan plan)
{
    return lay_out(&(Block){plan}, NULL);
}

Weights block_start(Block *block, BlockPlan plan, char *memory)
{
    const Fleet *fleet = plan.fleet;
    *block = (Block){plan, !fleet->draw.values, fleet_jitters(fleet) || fleet->cycle > 0,
                     WAITING / 2, WAITING / 2};
    lay_out(block, memory);
    Weights weights = {0, 0};
    for (size_t slot = 0; slot < plan.count; slot++) {
        const size_t job = plan.first + slot;
        const uint64_t weight = (uint64_t)(int64_t)(of_job(fleet->draw, job) * FULL_WEIGHT + 0.5);
        block->iterations[slot] = 0;
        block->weight[block->is_plain ? 0 : slot] = weight;
        weights.all += weight;
        weights.computing +=
            place_job(block, slot, (Moment){0, 0}, fleet->phases[job] - floor(fleet->phases[job]))
                ? weight
                : 0;
    }
    for (size_t slot = plan.count; slot % SQUAD != 0; slot++)
        block->due[slot] = WAITING - 1;
    return weights;
}

static void forget_schedules(Block *block)
{
    if (block->schedules)
        block->schedules[0].until = block->schedules[1].until = 0;
}

void block_kick(Block *block, const Clock *clock, Moment now, const double *phases, Edges *edges)
{
    const Ticks time = now.time - clock->origin.time;
    for (size_t slot = 0; slot < block->plan.count; slot++) {
        if (isnan(phases[block->plan.first + slot]))
            continue;
        const uint64_t weight =
            block->due[slot] >= WAITING ? block->weight[block->is_plain ? 0 : slot] : 0;
        edges->change[time >> STEP_BITS] += weight;
        edges->moment[time >> STEP_BITS] += weight * time;
        place_job(block, slot, now, phases[block->plan.first + slot]);
    }
    forget_schedules(block);
}

static void finish_all(Pass *pass, Slots jobs)
{
    Block *block = pass->block;
    finish_computing(pass, jobs);
    for (size_t i = 0; block->plan.fleet->cycle > 0 && i < jobs.count; i++)
        wait_for_slot(block, jobs.at[i], block->due[jobs.at[i]] - WAITING - block->comm[jobs.at[i]],
                      1);
}

static void start_all(Pass *pass, Slots jobs)
{
    Block *block = pass->block;
    for (size_t i = 0; block->iterations_differ && i < jobs.count; i++)
        time_iteration(block, jobs.at[i], block->iterations[jobs.at[i]] + 1);
    start_computing(pass, jobs);
}

/* False if there may be events left. */
static bool advance_by_schedule(Pass *pass, Moment from, Moment until)
{
    Block *block = pass->block;
    if (until.work - from.work > block->shortest_compute ||
        until.time - from.time > block->shortest_comm)
        return false;
    Schedule *finishes = &block->schedules[0], *starts = &block->schedules[1];
    const Ticks now = WAITING + from.time, then = WAITING + until.time;
    if (!schedule_reaches(finishes, until.work, block->shortest_compute))
        schedule_draw_up(finishes, block->due, block->plan.count, from.work,
                         from.work + block->shortest_compute);
    if (!schedule_reaches(starts, then, block->shortest_comm))
        schedule_draw_up(starts, block->due, block->plan.count, now, now + block->shortest_comm);
    finish_all(pass, schedule_take(finishes, block->due, until.work));
    start_all(pass, schedule_take(starts, block->due, then));
    /* Jitter may just have made a phase shorter than any before. */
    return !block->iterations_differ ||
           (schedule_reaches(finishes, until.work, block->shortest_compute) &&
            schedule_reaches(starts, then, block->shortest_comm));
}

static void advance_by_sifting(Pass *pass, Moment from, Moment until)
{
    const Block *block = pass->block;
    Slot room[MAX_BLOCK_JOBS / SQUAD];
    Agenda agenda;
    /* One round is enough unless a job can start and finish between `from` and `until`. */
    do {
        sift_jobs(block->due, move_convoys(pass, FINISH, until.work, room), 0, until.work, &agenda);
        finish_all(pass, (Slots){agenda.slots, agenda.count});
        sift_jobs(block->due, move_convoys(pass, START, WAITING + until.time, room), WAITING,
                  until.time, &agenda);
        start_all(pass, (Slots){agenda.slots, agenda.count});
    } while (block->shortest_compute <= until.work - from.work &&
             (sift_jobs(block->due, (Slots){NULL, block->plan.count}, 0, until.work, &agenda),
              agenda.count > 0));
}

void block_advance(Block *block, const Clock *clock, Moment from, Moment until, Edges *edges)
{
    Pass pass;
    pass_begin(&pass, block, clock, edges);
    if (!block->schedules || !advance_by_schedule(&pass, from, until)) {
        forget_schedules(block);
        advance_by_sifting(&pass, from, until);
    }
    pass_end(&pass);
}
