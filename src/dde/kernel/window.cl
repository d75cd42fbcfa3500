/* One window of the grid method, by a work-group. It does what feedback.c and stage_events.c do, in
   the same arithmetic. No function here has a barrier: solve.cl puts one between each two. */
#include "base/philox.h"
#include "base/random.h"
#include "dde/kernel/layout.h"

/* Marks what a work-item does between two barriers. If such parts are inlined, PoCL 3.1 takes some
   of their branches for the whole work-group at once, and gives wrong results or never ends. */
#ifdef POCL_DEVICE_ADDRESS_BITS
#define BETWEEN_BARRIERS static __attribute__((noinline))
#else
#define BETWEEN_BARRIERS ALWAYS_INLINE
#endif

enum {
    CHUNK_STEPS = 16, /* running sums go by chunks, so that they need only one barrier */
    CHUNKS = WORK_ITEMS / CHUNK_STEPS,
    RECENT_STEPS = 2 * WORK_ITEMS,
    SUMS_A_PASS = 10, /* the two parts of four harmonics, and of the twisted sum */
};

/* The tables of cells have a row for each clock. */
typedef struct {
    KernelState state;
    Ticks origin[MAX_CLOCKS];
    uint64_t drawn_at_origin[MAX_CLOCKS];
    Ticks step_work[WINDOW_CELLS], work_before[WINDOW_CELLS];
    uint64_t change[WINDOW_CELLS], moment[WINDOW_CELLS];
    uint64_t chunk_sums[MAX_CLOCKS * CHUNKS];
    double load[RECENT_STEPS], slowdown[RECENT_STEPS]; /* rings, which wait to be measured */
    float partial_sums[SUMS_A_PASS][WORK_ITEMS + 1];   /* the odd length spreads them over banks */
    double order_sums[2 * (MAX_HARMONICS + 1)];
} GroupMemory;

/* What a work-item knows. */
typedef struct {
    GLOBAL KernelInput *input;
    GLOBAL char *output;
    LOCAL GroupMemory *group;
    uint item, clocks, row_cells;
    uint64_t first; /* step of the window */
    uint steps;
} Window;

#define INPUT(type, name) ((GLOBAL type *)((GLOBAL char *)window->input + window->input->in.name))
#define OUTPUT(type, name) ((GLOBAL type *)(window->output + window->input->out.name))

/* The ring of loads has lag + 1 places, and the oldest is that of the window's first step. */
ALWAYS_INLINE uint64_t ring_place(const Window *window, uint64_t oldest, uint step)
{
    const uint64_t place = oldest + step, size = window->input->lag + 1;
    return place < size ? place : place - size;
}

ALWAYS_INLINE void command_step(const Window *window, uint64_t oldest, uint step)
{
    GLOBAL const KernelInput *input = window->input;
    LOCAL GroupMemory *group = window->group;
    GLOBAL const double *loads = INPUT(double, loads);
    double reading = delayed_load(loads[ring_place(window, oldest, step + 1)],
                                  loads[ring_place(window, oldest, step)], input->lag_fraction);
    if (input->has_filter)
        reading = sensor_filter_step(&group->state.filter, reading);
    const double slowdown = proportional_response(input->gain, input->setpoint, input->min_slowdown,
                                                  input->max_slowdown, reading);
    group->slowdown[(window->first + step) % RECENT_STEPS] = slowdown;
    for (uint c = 0; c < window->clocks; c++)
        group->step_work[c * window->row_cells + step] =
            step_work_at(input->susceptibility[c] * slowdown);
}

/* A sensor with a filter has a state, so one work-item takes all its steps in turn. */
BETWEEN_BARRIERS void open_window(const Window *window, uint64_t oldest)
{
    LOCAL GroupMemory *group = window->group;
    const uint item = window->item;
    if (item < window->clocks) {
        group->origin[item] = group->state.reading[item];
        group->drawn_at_origin[item] = group->state.drawn[item];
    }
    if (item >= window->steps)
        return;
    for (uint c = 0; c < window->clocks; c++)
        group->change[c * window->row_cells + item] = group->moment[c * window->row_cells + item] =
            0;
    uint end = item + 1;
    if (window->input->has_filter)
        end = item == 0 ? window->steps : 0;
    for (uint step = item; step < end; step++)
        command_step(window, oldest, step);
}

BETWEEN_BARRIERS void sum_chunks(const Window *window, LOCAL const uint64_t *cells)
{
    const uint clock = window->item / CHUNKS, first = window->item % CHUNKS * CHUNK_STEPS;
    if (clock >= window->clocks || first + CHUNK_STEPS >= window->steps)
        return;
    uint64_t sum = 0;
    for (uint i = 0; i < CHUNK_STEPS; i++)
        sum += cells[clock * window->row_cells + first + i];
    window->group->chunk_sums[window->item] = sum;
}

/* The sum of a clock's cells before this work-item's step. It follows sum_chunks. */
ALWAYS_INLINE uint64_t sum_before(const Window *window, LOCAL const uint64_t *cells, uint clock)
{
    const uint chunk = window->item / CHUNK_STEPS;
    uint64_t sum = 0;
    for (uint i = 0; i < chunk; i++)
        sum += window->group->chunk_sums[clock * CHUNKS + i];
    for (uint step = chunk * CHUNK_STEPS; step < window->item; step++)
        sum += cells[clock * window->row_cells + step];
    return sum;
}

BETWEEN_BARRIERS void open_clocks(const Window *window)
{
    LOCAL GroupMemory *group = window->group;
    for (uint c = 0; window->item < window->steps && c < window->clocks; c++) {
        if (c == WALL_CLOCK)
            continue;
        const uint cell = c * window->row_cells + window->item;
        const Ticks before = group->work_before[cell] = sum_before(window, group->step_work, c);
        if (window->item + 1 < window->steps)
            continue;
        group->work_before[cell + 1] = before + group->step_work[cell];
        group->state.reading[c] = group->origin[c] + before + group->step_work[cell];
    }
}

/* These two convert between a reading and a time within the window, counted from its start. */
ALWAYS_INLINE Ticks reading_at(const Window *window, uint clock, Ticks time)
{
    LOCAL const GroupMemory *group = window->group;
    if (clock == WALL_CLOCK)
        return WAITING + window->first * STEP_TICKS + time;
    const uint row = clock * window->row_cells;
    return group->origin[clock] +
           work_in_steps(group->work_before + row, group->step_work + row, time);
}

ALWAYS_INLINE Ticks time_of(const Window *window, uint clock, Ticks reading)
{
    LOCAL const GroupMemory *group = window->group;
    if (clock == WALL_CLOCK)
        return reading - WAITING - window->first * STEP_TICKS;
    const uint row = clock * window->row_cells;
    return time_in_steps(group->work_before + row, group->step_work + row, window->steps,
                         reading - group->origin[clock]);
}

/* Not every device has 64-bit atomics, and those that do may only emulate them in local memory. */
ALWAYS_INLINE void add_atomically(LOCAL uint64_t *sum, uint64_t term)
{
    volatile LOCAL uint *words = (volatile LOCAL uint *)sum;
    const uint low = (uint)term, carry = atomic_add(words, low) + low < low;
    atomic_add(words + 1, (uint)(term >> 32) + carry);
}

ALWAYS_INLINE void add_edge(const Window *window, uint clock, uint64_t change, Ticks time)
{
    if (change == 0)
        return;
    const uint cell = clock * window->row_cells + (uint)(time >> STEP_BITS);
    add_atomically(&window->group->change[cell], change);
    add_atomically(&window->group->moment[cell], change * time);
}

ALWAYS_INLINE void time_iteration(const Window *window, uint slot, uint number)
{
    GLOBAL const KernelInput *input = window->input;
    const JobJitter jitter = INPUT(JobJitter, jitter)[slot];
    const double z = normal_quantile(philox_uniform(input->seed, STREAM_JITTER, jitter.listed_index,
                                                    jitter.first_number + number));
    const Iteration seconds = jittered_iteration(jitter.nominal, jitter.variance, z);
    INPUT(Ticks, leading)[slot] = to_ticks(seconds.leading * input->ticks_a_second);
    INPUT(Ticks, last)[slot] = to_ticks(seconds.last * input->ticks_a_second);
}

/* Returns when the job is next due. */
ALWAYS_INLINE Ticks end_stage(const Window *window, uint slot)
{
    JobCounters counters = INPUT(JobCounters, counters)[slot];
    GLOBAL const KernelStage *ended = INPUT(KernelStage, stages) + counters.stage;
    GLOBAL const KernelStage *next = INPUT(KernelStage, stages) + ended->next;
    const Ticks time = time_of(window, ended->clock, INPUT(Ticks, due)[slot]);
    counters.stage = ended->next;
    counters.iterations += ended->is_last;
    INPUT(JobCounters, counters)[slot] = counters;
    if (ended->is_last && window->input->in.jitter)
        time_iteration(window, slot, counters.iterations);
    const Ticks whole = (next->is_last ? INPUT(Ticks, last) : INPUT(Ticks, leading))[slot];
    const Ticks due = reading_at(window, next->clock, time) + stage_ticks(next->share, whole);
    INPUT(Ticks, due)[slot] = due;

    /* Most events have one edge, and all work-items then add theirs together. */
    const bool drew = ended->drawn != 0;
    add_edge(window, drew ? ended->clock : next->clock, drew ? -ended->drawn : next->drawn, time);
    if (drew)
        add_edge(window, next->clock, next->drawn, time);
    return due;
}

/* A time within the window, and what the two clocks that every fleet has then read. */
typedef struct {
    Ticks time, work, wall;
} WindowTime;

ALWAYS_INLINE WindowTime window_time(const Window *window, Ticks time)
{
    return (WindowTime){.time = time,
                        .work = reading_at(window, WORK_CLOCK, time),
                        .wall = reading_at(window, WALL_CLOCK, time)};
}

ALWAYS_INLINE bool is_due(const Window *window, Ticks due, WindowTime until)
{
    if (due < clock_base(FIRST_PARTIAL_CLOCK))
        return due < (due < WAITING ? until.work : until.wall);
    return due != NEVER && due < reading_at(window, (uint)clock_of(due), until.time);
}

/* Each work-item first lists its due jobs, as bits. Neighbouring work-items then have their events
   together, whichever of their slots those are in. */
BETWEEN_BARRIERS void move_jobs(const Window *window, WindowTime until)
{
    GLOBAL const Ticks *due = INPUT(Ticks, due);
    const uint slots = window->input->slots;
    for (uint first = window->item; first < slots; first += 32 * WORK_ITEMS) {
        uint listed = 0;
        for (uint bit = 0, slot = first; bit < 32 && slot < slots; bit++, slot += WORK_ITEMS)
            listed |= (uint)is_due(window, due[slot], until) << bit;
        while (listed) {
            const uint bit = 31 - clz(listed);
            if (!is_due(window, end_stage(window, first + bit * WORK_ITEMS), until))
                listed ^= 1U << bit;
        }
    }
}

/* The load of one clock's stages over this work-item's step. */
ALWAYS_INLINE double clock_load(const Window *window, uint clock, double speed)
{
    GLOBAL const KernelInput *input = window->input;
    LOCAL GroupMemory *group = window->group;
    if (!(input->drawing_clocks >> clock & 1))
        return 0;
    const uint cell = clock * window->row_cells + window->item;
    const uint64_t before =
        group->drawn_at_origin[clock] + sum_before(window, group->change, clock);
    if (window->item + 1 == window->steps)
        group->state.drawn[clock] = before + group->change[cell];
    return mean_over_step(window->item, before, group->change[cell], group->moment[cell],
                          input->per_weight) *
           power_fraction(input->curve, speed_at(input->susceptibility[clock], speed));
}

BETWEEN_BARRIERS void close_window(const Window *window, uint64_t oldest)
{
    GLOBAL const KernelInput *input = window->input;
    if (window->item >= window->steps)
        return;
    const uint64_t step = window->first + window->item;
    const double speed = 1 - window->group->slowdown[step % RECENT_STEPS];
    double later = 0;
    for (uint c = WALL_CLOCK; c < window->clocks; c++)
        later += clock_load(window, c, speed);
    const double load = input->load_share * (clock_load(window, WORK_CLOCK, speed) + later);
    window->group->load[step % RECENT_STEPS] = load;
    INPUT(double, loads)[ring_place(window, oldest, window->item)] = load;
    if (step >= input->first_history_step)
        OUTPUT(double, history)[step - input->first_history_step] = load;
}
