#include "dde/block.h"

#include <math.h>

#define WAITING ((Ticks)1 << 63)

/* Lists are filled without branches: write the slot anyway, and count it only if it belongs. */
typedef struct {
    size_t count;
    Slot slots[BLOCK_JOBS + 1];
} List;

static Ticks to_ticks(double ticks)
{
    return (Ticks)(int64_t)(clamp(ticks, 1, MAX_STEPS * STEP_TICKS) + 0.5);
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
        const double length = (double)(block->compute[slot] + block->comm[slot]);
        block->due[slot] =
            x < duty ? to_ticks((duty - x) * length) : WAITING + to_ticks((1 - x) * length);
        weights->all += block->weight[slot];
        weights->computing += x < duty ? block->weight[slot] : 0;
        if (block->uses_calendar)
            file_job(block, (Slot)slot);
    }
}

/* Read as signed, a waiting job's `due` is negative, and so below every computing job's. */
static bool starts_before(Ticks due, Moment moment)
{
    return (int64_t)due < (int64_t)(WAITING + moment.time);
}

static bool finishes_before(Ticks due, Moment moment)
{
    return due < moment.work;
}

/* Sorts out the candidates that are due; NULL stands for every job. */
static inline void sift(const Block *block, const Slot *candidates, size_t count, Moment until,
                        List *finishing, List *starting)
{
    size_t finishes = 0, starts = 0;
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        const Slot slot = candidates ? candidates[i] : (Slot)i;
        const Ticks due = block->due[candidates ? slot : i];
        finishing->slots[finishes] = starting->slots[starts] = slot;
        finishes += finishes_before(due, until);
        starts += starts_before(due, until);
    }
    finishing->count = finishes;
    starting->count = starts;
}

static void add_edge(Edges *edges, Ticks offset, uint64_t change)
{
    edges[offset >> STEP_BITS].change += change;
    edges[offset >> STEP_BITS].lateness += change * (offset % STEP_TICKS);
}

/* Each job finishes computing, and joins `starting` if its next start is due too. */
static void finish_compute(Block *restrict block, const Clock *restrict clock, Moment until,
                           List *restrict finishing, List *restrict starting, Edges *restrict edges)
{
    size_t starts = starting->count;
    for (size_t i = 0; i < finishing->count; i++) {
        const Slot slot = finishing->slots[i];
        const Ticks offset = clock_offset_at(clock, block->due[slot]);
        add_edge(edges, offset, -block->weight[slot]);
        const Ticks due = block->due[slot] = WAITING + clock->start + offset + block->comm[slot];
        starting->slots[starts] = slot;
        starts += starts_before(due, until);
    }
    starting->count = starts;
    finishing->count = 0;
}

/* Each job starts computing, and joins `finishing` if its end is due too. */
static void start_compute(Block *restrict block, const Clock *restrict clock, Moment until,
                          List *restrict starting, List *restrict finishing, Edges *restrict edges)
{
    size_t finishes = 0;
    for (size_t i = 0; i < starting->count; i++) {
        const Slot slot = starting->slots[i];
        const Ticks offset = block->due[slot] - (WAITING + clock->start);
        add_edge(edges, offset, block->weight[slot]);
        const Ticks due = block->due[slot] = clock_work_at(clock, offset) + block->compute[slot];
        block->iterations[slot]++;
        finishing->slots[finishes] = slot;
        finishes += finishes_before(due, until);
    }
    finishing->count = finishes;
    starting->count = 0;
}

static void draw_jitter(Block *block, const List *starting)
{
    for (size_t i = 0; i < starting->count; i++)
        time_iteration(block, starting->slots[i], block->iterations[starting->slots[i]] + 1);
}

void block_advance(Block *block, const Clock *clock, Moment from, Moment until, Edges *edges)
{
    List finishing, starting;
    Slot candidates[BLOCK_JOBS], *end = candidates;
    if (block->uses_calendar) {
        end = calendar_take(&block->calendars[0], block->next, from.work, until.work, end);
        end = calendar_take(&block->calendars[1], block->next, from.time, until.time, end);
        sift(block, candidates, (size_t)(end - candidates), until, &finishing, &starting);
    } else {
        sift(block, NULL, block->count, until, &finishing, &starting);
    }

    do {
        finish_compute(block, clock, until, &finishing, &starting, edges);
        if (fleet_jitters(block->fleet))
            draw_jitter(block, &starting);
        start_compute(block, clock, until, &starting, &finishing, edges);
    } while (finishing.count > 0);

    for (const Slot *slot = candidates; slot < end; slot++)
        file_job(block, *slot);
}

/* AVX2 cannot convert 64-bit integers, but it can plant each half in a double's significand. */
static inline double to_double(uint64_t whole)
{
    union {
        uint64_t bits;
        double value;
    } high = {.value = 0x1p84}, low = {.value = 0x1p52};
    high.bits |= whole >> 32;
    low.bits |= whole & UINT32_MAX;
    return (high.value - (0x1p84 + 0x1p52)) + low.value;
}

VECTORISED void block_read(const Block *block, Moment now, size_t first, size_t count, double *x)
{
    const Ticks *due = block->due + first, *compute = block->compute + first;
    const Ticks *comm = block->comm + first;
#pragma omp simd
    for (size_t i = 0; i < count; i++) {
        const Ticks length = compute[i] + comm[i];
        const Ticks ahead = (int64_t)due[i] < 0 ? comm[i] + WAITING + now.time : now.work;
        x[i] = to_double(compute[i] + ahead - due[i]) / to_double(length);
    }
}
