/* The grid method as an OpenCL kernel. A work-group solves one point, a window at a time, and each
   work-item keeps to its own jobs. A launch cannot be interrupted, so it takes only as many windows
   as the host allows, and the next one goes on from the state that it leaves. */
#include "dde/kernel/measure.cl"

typedef char input_has_the_hosts_size[sizeof(KernelInput) == HOST_INPUT_BYTES ? 1 : -1];

/* Every branch that decides whether a barrier is reached has a barrier on each side of it. The
   language does not ask for that, but without it PoCL 3.1 makes a loop that never ends. */
#define SYNCHRONISE() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)

/* For one work-item. */
ALWAYS_INLINE void load_state(const Window *window)
{
    LOCAL KernelState *state = &window->group->state;
    *state = window->input->state;
    state->filter.inputs = INPUT(double, filter_inputs);
    if (state->steps_done > 0)
        return;
    const RunningStats empty = {.expected = (double)state->sampler.measured.parts};
    for (uint m = 0; m <= state->sampler.harmonics; m++)
        OUTPUT(RunningStats, order)[m] = empty;
    plan_pause(window);
}

/* For one work-item. */
ALWAYS_INLINE void save_state(const Window *window, uint64_t oldest,
                              GLOBAL const PowerIntegrals *integrals)
{
    LOCAL KernelState *state = &window->group->state;
    GLOBAL KernelOutput *output = (GLOBAL KernelOutput *)window->output;
    output->steps_done = state->steps_done = window->first;
    state->oldest_load = oldest;
    window->input->state = *state;
    if (window->first < window->input->run_steps)
        return;
    PowerIntegrals whole = integrals[0];
    for (uint item = 1; item < WORK_ITEMS; item++)
        whole = joined(whole, integrals[item]);
    output->power = whole;
}

ALWAYS_INLINE void measure_at_pause(const Window *window)
{
    LOCAL KernelState *state = &window->group->state;
    const WindowTime now = window_time(window, state->pause.time - window->first * STEP_TICKS);
    uint done = 0;
    do {
        SYNCHRONISE();
        if (state->pause.is_sample)
            sum_own_jobs(window, now, done);
        SYNCHRONISE();
        sum_work_items(window, done);
        SYNCHRONISE();
        done += HARMONICS_A_PASS;
    } while (done < state->sampler.harmonics);
    SYNCHRONISE();
    if (state->pause.is_sample)
        record_sample(window);
    else
        take_snapshot(window, now);
    SYNCHRONISE();
    if (window->item == 0) {
        state->snapshots_taken += !state->pause.is_sample;
        plan_pause(window);
    }
    SYNCHRONISE();
}

ALWAYS_INLINE void pass_window(const Window *window, uint64_t oldest)
{
    LOCAL GroupMemory *group = window->group;
    open_window(window, oldest);
    SYNCHRONISE();
    sum_chunks(window, group->gain);
    SYNCHRONISE();
    open_clocks(window);
    SYNCHRONISE();
    const Ticks start = window->first * STEP_TICKS, length = window->steps * STEP_TICKS;
    for (;;) {
        SYNCHRONISE();
        move_jobs(window, window_time(window, min(group->state.pause.time - start, length)));
        SYNCHRONISE();
        if (group->state.pause.time - start >= length)
            break;
        SYNCHRONISE();
        measure_at_pause(window);
    }
    SYNCHRONISE();
    sum_chunks(window, group->change);
    SYNCHRONISE();
    close_window(window, oldest);
    SYNCHRONISE();
}

__kernel __attribute__((reqd_work_group_size(WORK_ITEMS, 1, 1))) void solve(GLOBAL char *buffer)
{
    LOCAL GroupMemory group;
    const KernelPlaces places = ((GLOBAL const KernelPlaces *)buffer)[get_group_id(0)];
    if (places.windows == 0)
        return;
    GLOBAL KernelInput *input = (GLOBAL KernelInput *)(buffer + places.input);
    GLOBAL PowerIntegrals *integrals = (GLOBAL PowerIntegrals *)(buffer + places.integrals);
    Window window = {.input = input,
                     .output = buffer + places.output,
                     .group = &group,
                     .item = (uint)get_local_id(0),
                     .clocks = input->clocks,
                     .row_cells = input->window_steps + 1,
                     .first = input->state.steps_done};
    uint64_t oldest = input->state.oldest_load, measured = window.first;
    const uint64_t end = min(window.first + places.windows * input->window_steps, input->run_steps);
    if (window.first == 0)
        integrals[window.item] = (PowerIntegrals){0};
    if (window.item == 0)
        load_state(&window);
    SYNCHRONISE();
    while (window.first < end) {
        window.steps = (uint)min((uint64_t)input->window_steps, end - window.first);
        pass_window(&window, oldest);
        window.first += window.steps;
        oldest = ring_place(&window, oldest, window.steps);
        /* Short windows are measured together, once there is no room for another. */
        if (window.first == end || window.first - measured + window.steps > RECENT_STEPS) {
            integrate_power(&window, measured, window.first, integrals + window.item);
            fill_bins(&window, measured, window.first);
            measured = window.first;
        }
        SYNCHRONISE();
    }
    SYNCHRONISE();
    if (window.item == 0)
        save_state(&window, oldest, integrals);
}
