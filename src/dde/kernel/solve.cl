/* The grid method as an OpenCL kernel. A work-group solves one point, a window at a time, and each
   work-item keeps to its own jobs. A launch cannot be interrupted, so it takes only as many windows
   as the host allows, and the next one goes on from the state that it leaves. */
#include "dde/kernel/measure.cl"

typedef char input_has_the_hosts_size[sizeof(KernelInput) == HOST_INPUT_BYTES ? 1 : -1];

#define SYNCHRONISE() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)

BETWEEN_BARRIERS void load_state(const Window *window, GLOBAL PowerIntegrals *integrals)
{
    if (window->first == 0)
        integrals[window->item] = (PowerIntegrals){0};
    if (window->item > 0)
        return;
    LOCAL KernelState *state = &window->group->state;
    *state = window->input->state;
    state->filter.inputs = INPUT(double, filter_inputs);
    if (state->steps_done > 0)
        return;
    const RunningStats empty = {.expected = (double)state->sampler.measured.parts};
    for (uint m = 0; m <= state->sampler.harmonics; m++)
        OUTPUT(RunningStats, order)[m] = empty;
    plan_measurement(window);
}

BETWEEN_BARRIERS void save_state(const Window *window, uint64_t oldest,
                                 GLOBAL const PowerIntegrals *integrals)
{
    if (window->item > 0)
        return;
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

BETWEEN_BARRIERS void end_measurement(const Window *window)
{
    if (window->item > 0)
        return;
    window->group->state.snapshots_taken += !window->group->state.measurement.is_sample;
    plan_measurement(window);
}

/* Short windows are measured together, once there is no room for another. Returns the first step
   that is still to be measured. */
BETWEEN_BARRIERS uint64_t measure_power(const Window *window, uint64_t measured, uint64_t end,
                                        GLOBAL PowerIntegrals *integrals)
{
    /* The next window opens with no barrier before it, so it too must have room. */
    if (window->first < end && window->first - measured + 2 * window->steps <= RECENT_STEPS)
        return measured;
    integrate_power(window, measured, window->first, integrals + window->item);
    fill_bins(window, measured, window->first);
    return window->first;
}

ALWAYS_INLINE void take_measurement(const Window *window)
{
    LOCAL KernelState *state = &window->group->state;
    const WindowTime now =
        window_time(window, state->measurement.time - window->first * STEP_TICKS);
    move_jobs(window, now);
    uint done = 0;
    do {
        sum_own_jobs(window, now, done);
        SYNCHRONISE();
        sum_work_items(window, done);
        SYNCHRONISE();
        done += HARMONICS_A_PASS;
    } while (done < state->sampler.harmonics);
    record_measurement(window, now);
    SYNCHRONISE();
    end_measurement(window);
    SYNCHRONISE();
}

ALWAYS_INLINE void pass_window(const Window *window, uint64_t oldest)
{
    LOCAL GroupMemory *group = window->group;
    open_window(window, oldest);
    SYNCHRONISE();
    sum_chunks(window, group->step_work);
    SYNCHRONISE();
    open_clocks(window);
    SYNCHRONISE();
    while (group->state.measurement.time < (window->first + window->steps) * STEP_TICKS)
        take_measurement(window);
    move_jobs(window, window_time(window, window->steps * STEP_TICKS));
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
    load_state(&window, integrals);
    SYNCHRONISE();
    while (window.first < end) {
        window.steps = (uint)min((uint64_t)input->window_steps, end - window.first);
        pass_window(&window, oldest);
        window.first += window.steps;
        oldest = ring_place(&window, oldest, window.steps);
        measured = measure_power(&window, measured, end, integrals);
    }
    SYNCHRONISE();
    save_state(&window, oldest, integrals);
}
