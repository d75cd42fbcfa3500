#include "dde/block.h"

#include <math.h>

static Ticks to_ticks(double ticks)
{
    return (Ticks)(int64_t)(clamp(ticks, 1, MAX_ITERATION_STEPS * STEP_TICKS) + 0.5);
}

static void time_iteration(Block *block, size_t slot, uint64_t iteration)
{
    const size_t job = block->first + slot;
    const double length = iteration_length(block->fleet, job, iteration) * block->ticks_a_second;
    const double duty = of_job(block->fleet->duty, job);
    block->compute[slot] = to_ticks(duty * length);
    block->comm[slot] = to_ticks((1 - duty) * length);
}

static void file_job(Block *block, Slot slot)
{
    const Ticks due = block->due[slot];
    calendar_file(&block->calendars[due / WAITING], block->next, slot, due);
}

void block_start(Block *block, const double *phases, Weights *weights)
{
    if (block->uses_calendar) {
        calendar_clear(&block->calendars[0]);
        calendar_clear(&block->calendars[1]);
    }
    for (size_t slot = 0; slot < block->count; slot++) {
        const size_t job = block->first + slot;
        time_iteration(block, slot, 0);
        block->iterations[slot] = 0;
        block->weight[slot] = (uint64_t)llrint(of_job(block->fleet->weight, job) * FULL_WEIGHT);

        const double x = phases[job] - floor(phases[job]), duty = of_job(block->fleet->duty, job);
        const Ticks part = x < duty ? block->compute[slot] : block->comm[slot];
        const double share_left = x < duty ? 1 - x / duty : (1 - x) / (1 - duty);
        block->due[slot] = (x < duty ? 0 : WAITING) + to_ticks(share_left * (double)(int64_t)part);
        weights->all += block->weight[slot];
        weights->computing += x < duty ? block->weight[slot] : 0;
        if (block->uses_calendar)
            file_job(block, (Slot)slot);
    }
}

/* Each job finishes computing, and joins `starting` if its next start is due too. */
__attribute__((noinline)) static void finish_compute(Block *restrict block, const Clock *restrict clock,
                           Moment until, Agenda *restrict agenda, Edges *restrict edges)
{
    const Moment origin = clock->origin;
    size_t starts = agenda->starts;
#pragma GCC unroll 2
    for (const Slot *next = agenda->finishing, *end = next + agenda->finishes; next < end; next++) {
        const size_t slot = *next;
        const Ticks work = block->due[slot] - origin.work;
        const size_t step = clock_step_reaching(clock, work);
        const Ticks time = along(&clock->time_by_work, step, work);
        edges->change[step] -= block->weight[slot];
        edges->moment[step] -= block->weight[slot] * time;
        const Ticks due = block->due[slot] = WAITING + origin.time + time + block->comm[slot];
        agenda->starting[starts] = (Slot)slot;
        starts += due < WAITING + until.time;
    }
    agenda->starts = starts;
    agenda->finishes = 0;
}

/* Each job starts computing, and joins `finishing` if its end is due too. */
__attribute__((noinline)) static void start_compute(Block *restrict block, const Clock *restrict clock,
                          Moment until, Agenda *restrict agenda, Edges *restrict edges)
{
    const Moment origin = clock->origin;
    size_t finishes = 0;
#pragma GCC unroll 2
    for (const Slot *next = agenda->starting, *end = next + agenda->starts; next < end; next++) {
        const size_t slot = *next;
        const Ticks time = block->due[slot] - (WAITING + origin.time);
        const size_t step = time >> STEP_BITS;
        const Ticks work = along(&clock->work_by_time, step, time);
        edges->change[step] += block->weight[slot];
        edges->moment[step] += block->weight[slot] * time;
        const Ticks due = block->due[slot] = origin.work + work + block->compute[slot];
        block->iterations[slot]++;
        agenda->finishing[finishes] = (Slot)slot;
        finishes += due < until.work;
    }
    agenda->finishes = finishes;
    agenda->starts = 0;
}

static void draw_jitter(Block *block, const Agenda *agenda)
{
    for (const Slot *slot = agenda->starting; slot < agenda->starting + agenda->starts; slot++)
        time_iteration(block, *slot, block->iterations[*slot] + 1);
}

void block_advance(Block *block, const Clock *clock, Moment from, Moment until, Edges *edges)
{
    Agenda agenda;
    Slot candidates[BLOCK_JOBS], *end = candidates;
    if (block->uses_calendar) {
        end = calendar_take(&block->calendars[0], block->next, from.work, until.work, end);
        end = calendar_take(&block->calendars[1], block->next, from.time, until.time, end);
        sift_some(block->due, candidates, (size_t)(end - candidates), until, &agenda);
    } else {
        sift_all(block->due, block->count, until, &agenda);
    }

    do {
        finish_compute(block, clock, until, &agenda, edges);
        if (fleet_jitters(block->fleet))
            draw_jitter(block, &agenda);
        start_compute(block, clock, until, &agenda, edges);
    } while (agenda.finishes > 0);

    for (const Slot *slot = candidates; slot < end; slot++)
        file_job(block, *slot);
}

/* AVX2 cannot convert a 64-bit integer, but it can plant 52 bits in a double's significand. */
ALWAYS_INLINE double to_double(Ticks ticks)
{
    union {
        double value;
        uint64_t bits;
    } planted = {0x1p52};
    planted.bits |= ticks;
    return planted.value - 0x1p52;
}

VECTORISED void block_read(const Block *block, Moment now, size_t first, size_t count, double *x)
{
    const Ticks *due = block->due + first, *compute = block->compute + first;
    const Ticks *comm = block->comm + first;
#pragma omp simd
    for (size_t i = 0; i < count; i++) {
        const Ticks length = compute[i] + comm[i];
        const Ticks reached = (int64_t)due[i] < 0 ? length + (WAITING + now.time) : compute[i] + now.work;
        x[i] = to_double(reached - due[i]) / to_double(length);
    }
}
