/* What a work-group measures, as dde/measure does on the CPU. Every sum has an order that depends
   only on the point, so batches and launches change no bit. No function here has a barrier. */
#include "dde/kernel/window.cl"

enum { HARMONICS_A_PASS = 4 };

ALWAYS_INLINE double job_phase(const Window *window, uint slot, GLOBAL const KernelStage *stage,
                               WindowTime now)
{
    const Ticks due = INPUT(Ticks, due)[slot];
    const Ticks leading = INPUT(Ticks, leading)[slot], last = INPUT(Ticks, last)[slot];
    if (window->input->is_two_level)
        return two_level_phase(due, leading, last, now.work, now.wall);
    const Iteration ticks = {.leading = (double)(int64_t)leading, .last = (double)(int64_t)last};
    const Ticks left = due - reading_at(window, stage->clock, now.time);
    return phase_before_end(stage->is_last, stage->end, stage->duty, (double)(int64_t)left, ticks);
}

ALWAYS_INLINE void take_snapshot(const Window *window, WindowTime now)
{
    const uint slots = window->input->slots;
    const uint first = (uint)window->group->state.snapshots_taken * slots;
    for (uint slot = window->item; slot < slots; slot += WORK_ITEMS) {
        if (INPUT(Ticks, due)[slot] == NEVER)
            continue;
        const JobCounters counters = INPUT(JobCounters, counters)[slot];
        OUTPUT(double, phases)
        [first + slot] = job_phase(window, slot, INPUT(KernelStage, stages) + counters.stage, now);
        OUTPUT(uint32_t, iterations)[first + slot] = counters.iterations;
    }
}

/* It rounds where the CPU does, because with few jobs that rounding shows in the sums. */
ALWAYS_INLINE float job_theta(const Window *window, uint slot, GLOBAL const KernelStage *stage,
                              WindowTime now)
{
    GLOBAL const KernelInput *input = window->input;
    float x;
    if (input->in.rate)
        x = two_level_phase_f32(INPUT(Ticks, due)[slot], INPUT(float, rate)[slot],
                                input->theta_map.edge, now.work, now.wall - WAITING);
    else
        x = (float)job_phase(window, slot, stage, now);
    if (input->theta_rule == THETA_BY_STAGE)
        return (float)(stage->first_theta + (x - stage->first_x) * stage->theta_slope);
    return input->theta_rule == THETA_IS_X ? x : mapped_theta(input->theta_map, x);
}

/* Sums the harmonics that follow the first `done` over this work-item's jobs. */
BETWEEN_BARRIERS void sum_own_jobs(const Window *window, WindowTime now, uint done)
{
    double sums[SUMS_A_PASS] = {0};
    for (uint slot = window->item; slot < window->input->slots; slot += WORK_ITEMS) {
        if (INPUT(Ticks, due)[slot] == NEVER)
            continue;
        GLOBAL const KernelStage *stage =
            INPUT(KernelStage, stages) + INPUT(JobCounters, counters)[slot].stage;
        const PhasorsF32 z = phasors_at(job_theta(window, slot, stage, now) - 0.5F);
        PhasorsF32 term = {stage->order_weight * z.re, stage->order_weight * z.im};
        const PhasorsF32 twisted = phasor_product(
            term, (PhasorsF32){INPUT(float, twist_re)[slot], INPUT(float, twist_im)[slot]});
        sums[0] += twisted.re;
        sums[1] += twisted.im;
        for (uint m = 0; m < done; m++)
            term = phasor_product(term, z);
#pragma unroll
        for (uint m = 1; m <= HARMONICS_A_PASS; m++) {
            sums[2 * m] += term.re;
            sums[2 * m + 1] += term.im;
            term = phasor_product(term, z);
        }
    }
#pragma unroll
    for (uint i = 0; i < SUMS_A_PASS; i++)
        window->group->partial_sums[i][window->item] = (float)sums[i];
}

BETWEEN_BARRIERS void sum_work_items(const Window *window, uint done)
{
    if (window->item >= SUMS_A_PASS)
        return;
    double sum = 0;
    for (uint item = 0; item < WORK_ITEMS; item++)
        sum += window->group->partial_sums[window->item][item];
    window->group->order_sums[window->item < 2 ? window->item : 2 * done + window->item] = sum;
}

/* The first work-item takes the twisted order parameter, and the next ones a harmonic each. */
ALWAYS_INLINE void record_sample(const Window *window)
{
    LOCAL const KernelState *state = &window->group->state;
    const uint item = window->item;
    if (item > state->sampler.harmonics)
        return;
    LOCAL const double *sum = window->group->order_sums + 2 * item;
    const double value = lesser(sqrt(square(sum[0]) + square(sum[1])) / window->input->jobs, 1);
    if (!state->measurement.is_row) {
        RunningStats stats = OUTPUT(RunningStats, order)[item];
        running_stats_add(&stats, value, state->measurement.weight);
        OUTPUT(RunningStats, order)[item] = stats;
    } else if (item > 0) {
        OUTPUT(double, series)[state->measurement.row + item - 1] = value;
    }
}

BETWEEN_BARRIERS void record_measurement(const Window *window, WindowTime now)
{
    if (window->group->state.measurement.is_sample)
        record_sample(window);
    else
        take_snapshot(window, now);
}

/* The times are those of `integrate` in simulation.c. For one work-item. */
ALWAYS_INLINE void plan_measurement(const Window *window)
{
    GLOBAL const KernelInput *input = window->input;
    LOCAL KernelState *state = &window->group->state;
    if (state->snapshots_taken == SNAPSHOTS) {
        state->measurement.time = NEVER;
        return;
    }
    Sampler sampler = state->sampler;
    sampler.series = OUTPUT(double, series);
    sampler.is_dense = false;
    for (uint m = 1; m <= sampler.harmonics; m++) {
        const RunningStats stats = OUTPUT(RunningStats, order)[m];
        sampler.is_dense |= order_ripples(&stats, input->order_floor);
    }
    const double until = state->snapshots_taken == 0 ? input->stats.from : INFINITY;
    OrderSample sample;
    const bool is_sample = sampler_next(&sampler, until, &sample);
    const double time = is_sample ? sample.time : lesser(until, input->stats.until);
    state->measurement = (KernelMeasurement){.time = ticks_at(time, input->step),
                                             .is_sample = is_sample,
                                             .is_row = sample.row != NULL,
                                             .row = sample.row ? sample.row - sampler.series : 0,
                                             .weight = sample.weight};
    state->sampler = sampler;
}

ALWAYS_INLINE PowerIntegrals joined(PowerIntegrals a, PowerIntegrals b)
{
    return (PowerIntegrals){.time = a.time + b.time,
                            .load = a.load + b.load,
                            .load_squared = a.load_squared + b.load_squared,
                            .slowdown = a.slowdown + b.slowdown,
                            .time_over_cap = a.time_over_cap + b.time_over_cap,
                            .time_at_limit = a.time_at_limit + b.time_at_limit,
                            .peak = greater(a.peak, b.peak)};
}

ALWAYS_INLINE double step_start(const Window *window, uint64_t step)
{
    return (double)(int64_t)step * window->input->step;
}

/* A step always falls to the same work-item, wherever the range begins. */
ALWAYS_INLINE void integrate_power(const Window *window, uint64_t first, uint64_t end,
                                   GLOBAL PowerIntegrals *own)
{
    GLOBAL const PowerStats *stats = &window->input->stats;
    if (step_start(window, end) <= stats->from)
        return;
    for (uint64_t step = first + (window->item - first) % WORK_ITEMS; step < end;
         step += WORK_ITEMS) {
        const double span = clamp(step_start(window, step + 1), stats->from, stats->until) -
                            clamp(step_start(window, step), stats->from, stats->until);
        *own = joined(*own, piece_integrals(stats, span, window->group->load[step % RECENT_STEPS],
                                            window->group->slowdown[step % RECENT_STEPS]));
    }
}

/* Adds what those steps have within a bin to its integrals. */
ALWAYS_INLINE void fill_bin(const Window *window, uint64_t bin, uint64_t first, uint64_t end)
{
    GLOBAL const KernelInput *input = window->input;
    const double from = (double)bin * input->bin_interval;
    const double until = lesser((double)(bin + 1) * input->bin_interval, input->stats.until);
    const uint64_t place = bin - input->first_bin;
    const bool is_begun = from < step_start(window, first),
               keeps_slowdown = input->out.bin_slowdowns;
    double load = is_begun ? OUTPUT(double, bin_loads)[place] : 0;
    double slowdown = is_begun && keeps_slowdown ? OUTPUT(double, bin_slowdowns)[place] : 0;
    for (uint64_t step = (uint64_t)greater(from / input->step - 1, (double)first);
         step < end && step_start(window, step) < until; step++) {
        const double span = greater(lesser(step_start(window, step + 1), until) -
                                        greater(step_start(window, step), from),
                                    0);
        load += span * window->group->load[step % RECENT_STEPS];
        slowdown += span * window->group->slowdown[step % RECENT_STEPS];
    }
    OUTPUT(double, bin_loads)[place] = load;
    if (keeps_slowdown)
        OUTPUT(double, bin_slowdowns)[place] = slowdown;
}

ALWAYS_INLINE void fill_bins(const Window *window, uint64_t first, uint64_t end)
{
    GLOBAL const KernelInput *input = window->input;
    const double earliest = step_start(window, first) / input->bin_interval - 1;
    for (uint64_t bin = (uint64_t)greater(earliest, (double)input->first_bin) + window->item;
         bin < input->bins && (double)bin * input->bin_interval < step_start(window, end);
         bin += WORK_ITEMS)
        fill_bin(window, bin, first, end);
}
