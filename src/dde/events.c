#include "dde/events.h"

enum { COUNT_BIT = 50 };
#define ONE_EDGE ((Ticks)1 << COUNT_BIT)

/* In a locked fleet, neighbouring jobs have their events within the same step. Such a convoy needs
   one look-up for all its jobs, and vectorises. It gives the same bits as taking them singly. */
enum { CONVOY = 16 };

typedef enum { FINISH = -1, START = 1 } Event; /* and what it does to the load */

void pass_begin(Pass *pass, Block *block, const Clock *clock, Edges *edges)
{
    pass->block = block;
    pass->clock = clock;
    pass->edges = edges;
    pass->weight_mask = block->fleet->draw.values ? SIZE_MAX : 0;
    if (block->is_plain)
        memset(pass->tallies, 0, clock->steps * sizeof *pass->tallies);
}

VECTORISED void pass_end(Pass *pass)
{
    if (!pass->block->is_plain)
        return;
    const uint64_t weight = pass->block->weight[0];
    Edges *restrict edges = pass->edges;
    for (size_t step = 0, steps = pass->clock->steps; step < steps; step++) {
        const uint64_t count =
            (uint64_t)((int64_t)(pass->tallies[step] + ONE_EDGE / 2) >> COUNT_BIT);
        edges->change[step] += weight * count;
        edges->moment[step] += weight * (pass->tallies[step] - count * ONE_EDGE);
    }
}

/* `plain` is a constant, so that each kind of block gets its own loop. */
ALWAYS_INLINE void add_edge(Pass *pass, bool plain, size_t slot, size_t step, Ticks time,
                            Event event)
{
    if (plain) {
        pass->tallies[step] += (Ticks)event * (ONE_EDGE + time);
        return;
    }
    const uint64_t change = (uint64_t)event * pass->block->weight[slot & pass->weight_mask];
    pass->edges->change[step] += change;
    pass->edges->moment[step] += change * time;
}

/* A job reaches the end of its work; it starts again M later. */
ALWAYS_INLINE void finish_job(Pass *restrict pass, Block *restrict block,
                              const Clock *restrict clock, size_t slot, bool plain)
{
    const Ticks work = block->due[slot] - clock->origin.work;
    const size_t step = clock_step_reaching(clock, work, !plain);
    const Ticks time = along(&clock->time_by_work, step, work);
    add_edge(pass, plain, slot, step, time, FINISH);
    block->due[slot] = WAITING + clock->origin.time + time + block->comm[slot];
}

/* A job starts; it finishes when the work clock has gained C. */
ALWAYS_INLINE void start_job(Pass *restrict pass, Block *restrict block,
                             const Clock *restrict clock, size_t slot, bool plain)
{
    const Ticks time = block->due[slot] - (WAITING + clock->origin.time);
    const size_t step = time >> STEP_BITS;
    add_edge(pass, plain, slot, step, time, START);
    block->due[slot] =
        clock->origin.work + along(&clock->work_by_time, step, time) + block->compute[slot];
    block->iterations[slot]++;
}

/* One step, as the convoy's event sees it: `due` runs from `from` for `span`. */
typedef struct {
    size_t step;
    Ticks from, span;
} Reach;

ALWAYS_INLINE Reach reach_of(const Clock *clock, Ticks due, Event event)
{
    if (event == START) {
        const size_t step = (due - (WAITING + clock->origin.time)) >> STEP_BITS;
        return (Reach){step, WAITING + clock->origin.time + step * STEP_TICKS, STEP_TICKS};
    }
    const size_t step = clock_step_reaching(clock, due - clock->origin.work, false);
    const Ticks span = clock->work_by_time.slope[step];
    return (Reach){step, clock->origin.work + clock->work_after[step] - span, span};
}

/* Handles the jobs from `first` on if they are a convoy, and says whether they were. */
ALWAYS_INLINE bool move_convoy(Pass *restrict pass, Block *restrict block,
                               const Clock *restrict clock, size_t first, Event event)
{
    Ticks *restrict due = block->due + first;
    const Reach reach = reach_of(clock, due[0], event);
    if (due[CONVOY - 1] - reach.from >= reach.span)
        return false;
    Ticks strays = 0; /* either difference wraps round for a job outside the step */
#pragma omp simd reduction(| : strays)
    for (size_t i = 0; i < CONVOY; i++)
        strays |= (due[i] - reach.from) | (reach.from + reach.span - 1 - due[i]);
    if (strays >= ONE_EDGE)
        return false;

    const size_t step = reach.step;
    const Ticks time = step * STEP_TICKS,
                work = clock->work_after[step] - clock->work_by_time.slope[step];
    const Ticks slope = (event == START ? &clock->work_by_time : &clock->time_by_work)->slope[step];
    const Ticks base =
        event == START ? clock->origin.work + work : WAITING + clock->origin.time + time;
    const Ticks *restrict length = (event == START ? block->compute : block->comm) + first;
    Ticks lateness = 0;
#pragma omp simd reduction(+ : lateness)
    for (size_t i = 0; i < CONVOY; i++) {
        const Ticks into = due[i] - reach.from, mapped = into * slope >> STEP_BITS;
        lateness += event == START ? into : mapped;
        due[i] = base + mapped + length[i];
    }
    for (size_t i = 0; event == START && i < CONVOY; i++)
        block->iterations[first + i]++;
    pass->tallies[step] += (Ticks)event * (CONVOY * (ONE_EDGE + time) + lateness);
    return true;
}

ALWAYS_INLINE void move_singly(Pass *restrict pass, Block *restrict block,
                               const Clock *restrict clock, const Slot *slots, size_t count,
                               Event event, bool plain)
{
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        if (event == START)
            start_job(pass, block, clock, slots[i], plain);
        else
            finish_job(pass, block, clock, slots[i], plain);
    }
}

ALWAYS_INLINE void move_all(Pass *restrict pass, const Agenda *agenda, Event event)
{
    Block *restrict block = pass->block;
    const Clock *restrict clock = pass->clock;
    const Slot *slots = agenda->slots, *end = slots + agenda->count;
    if (!block->is_plain || (event == FINISH && clock->crawls)) {
        move_singly(pass, block, clock, slots, agenda->count, event, false);
        return;
    }
    for (; end - slots >= CONVOY; slots += CONVOY)
        if (slots[CONVOY - 1] - slots[0] != CONVOY - 1 ||
            !move_convoy(pass, block, clock, slots[0], event))
            move_singly(pass, block, clock, slots, CONVOY, event, true);
    move_singly(pass, block, clock, slots, (size_t)(end - slots), event, true);
}

VECTORISED void finish_computing(Pass *pass, const Agenda *agenda)
{
    move_all(pass, agenda, FINISH);
}

VECTORISED void start_computing(Pass *pass, const Agenda *agenda)
{
    move_all(pass, agenda, START);
}
