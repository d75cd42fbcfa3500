#include "dde/kernel/kernel_run.h"

#include "dde/grid/block.h"
#include "dde/grid/step_size.h"
#include "dde/kernel/coverage.h"
#include "dde/method_choice.h"
#include "fleet/baseline.h"

static void describe_loop(KernelRun *run)
{
    const Group *group = run->tree.groups;
    const Controller *controller = run->tree.controllers;
    KernelInput *input = &run->input;
    input->lag = run->controller.delay.lag;
    input->lag_fraction = run->controller.delay.fraction;
    input->has_filter = run->controller.has_filter;
    input->state.filter = run->controller.filter;
    input->gain = controller->throttle.gain;
    input->setpoint = controller->throttle.setpoint;
    input->min_slowdown = controller->throttle.min_slowdown;
    input->max_slowdown = controller->throttle.max_slowdown;
    input->curve = group->curve;
    input->load_share = group_share(group, &controller->sum);
}

static void describe_jobs(KernelInput *input, const Fleet *fleet)
{
    input->seed = fleet->seed;
    input->jobs = (uint32_t)fleet->count;
    input->slots = (input->jobs + WORK_ITEMS - 1) / WORK_ITEMS * WORK_ITEMS;
    input->clocks = (uint32_t)fleet->clocks.count;
    input->is_two_level = fleet->is_two_level;
    for (size_t c = 0; c < fleet->clocks.count; c++) {
        input->susceptibility[c] = fleet->clocks.susceptibility[c];
        input->state.reading[c] = clock_base(c);
    }
}

static void describe_measures(KernelRun *run, double history_span)
{
    const Settings *settings = &run->point.settings;
    const Fleet *fleet = &run->tree.fleet;
    KernelInput *input = &run->input;
    Probe probe;
    probe_at_controller(&probe, &run->tree, 0, settings);
    input->stats = probe.stats;
    input->bin_interval = probe.series.interval;
    input->bins = probe.series.bins;
    input->first_bin =
        settings->record.series ? 0 : min_size(probe.series.first_measured_bin, probe.series.bins);
    input->first_history_step = input->run_steps;
    if (history_span >= 0)
        input->first_history_step =
            (uint64_t)greater((settings->run.duration - history_span) / input->step - 2, 0);

    const double speed = 1 - run->tree.groups->steady_slowdown;
    input->state.sampler = sampler_for(settings, NULL);
    input->order_floor = fleet_order_floor(fleet);
    input->theta_rule = THETA_BY_STAGE;
    if (fleet->is_two_level && !fleet->duty.values) {
        input->theta_rule = THETA_BY_SHARED_MAP;
        input->theta_map = shared_theta_map(fleet, speed);
    }
    if (speed == 1)
        input->theta_rule = THETA_IS_X;
}

/* Adds an array to a part of that size, and returns its offset. */
static uint64_t reserve(size_t *used, size_t count, size_t item_size)
{
    const size_t offset = (*used + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE;
    *used = offset + count * item_size;
    return count > 0 ? offset : 0;
}

static void lay_out_input(KernelRun *run)
{
    const Fleet *fleet = &run->tree.fleet;
    KernelInput *input = &run->input;
    const size_t slots = input->slots;
    size_t stages = 0, used = sizeof *input;
    for (size_t job = 0; job < (stages_differ(fleet) ? fleet->count : 1); job++)
        stages += job_waveform(fleet, job)->count;
    input->in.due = reserve(&used, slots, sizeof(Ticks));
    input->in.leading = reserve(&used, slots, sizeof(Ticks));
    input->in.last = reserve(&used, slots, sizeof(Ticks));
    input->in.counters = reserve(&used, slots, sizeof(JobCounters));
    input->in.jitter = reserve(&used, slots * fleet_jitters(fleet), sizeof(JobJitter));
    input->in.rate = reserve(&used, slots * has_fixed_rates(fleet), sizeof(float));
    input->in.twist_re = reserve(&used, slots, sizeof(float));
    input->in.twist_im = reserve(&used, slots, sizeof(float));
    input->in.stages = reserve(&used, stages, sizeof(KernelStage));
    input->in.loads = reserve(&used, input->lag + 1, sizeof(double));
    input->in.filter_inputs = reserve(&used, input->state.filter.window_steps + 1, sizeof(double));
    reserve(&used, 0, 0);
    run->input_bytes = used;
}

static void lay_out_output(KernelRun *run)
{
    KernelInput *input = &run->input;
    const Sampler *sampler = &input->state.sampler;
    const size_t bins = input->bins - input->first_bin;
    size_t used = sizeof(KernelOutput);
    input->out.phases = reserve(&used, SNAPSHOTS * input->slots, sizeof(double));
    input->out.iterations = reserve(&used, SNAPSHOTS * input->slots, sizeof(uint32_t));
    input->out.order = reserve(&used, sampler->harmonics + 1, sizeof(RunningStats));
    input->out.bin_loads = reserve(&used, bins, sizeof(double));
    input->out.bin_slowdowns =
        reserve(&used, bins * run->point.settings.record.series, sizeof(double));
    input->out.series = reserve(&used, sampler->rows * sampler->harmonics, sizeof(double));
    input->out.history =
        reserve(&used, input->run_steps - input->first_history_step, sizeof(double));
    reserve(&used, 0, 0);
    run->output_bytes = used;
}

static bool set_up(KernelRun *run, const char *before, double history_span, Error *error)
{
    const Point *point = &run->point;
    if (!control_tree_build(&run->tree, point, error))
        return false;
    if (run->tree.group_count != 1)
        return FAIL(error, "the kernel covers only jobs that share a speed");
    const double step = choose_method(point).step;
    const double steps = grid_run_steps(point->settings.run.duration, step);
    const Problem problem = {.tree = &run->tree, .initial = &run->initial, .step = step};
    if (!state_begin(&run->initial, &run->tree, point, before) ||
        !grid_controller_init(&run->controller, &problem, 0, steps))
        return OUT_OF_MEMORY(error);
    run->input = (KernelInput){
        .run_steps = (uint64_t)steps,
        .step = step,
        .ticks_a_second = STEP_TICKS / step,
        .window_steps = (uint32_t)kernel_window_steps((double)run->controller.delay.lag,
                                                      run->tree.fleet.clocks.count),
    };
    run->window_work = kernel_window_work(point, step);
    describe_loop(run);
    describe_jobs(&run->input, &run->tree.fleet);
    describe_measures(run, history_span);
    lay_out_input(run);
    lay_out_output(run);
    if (run->input_bytes + run->output_bytes > MAX_KERNEL_POINT_BYTES)
        return FAIL(error, TOO_LARGE_FOR_KERNEL);
    return true;
}

KernelRun *kernel_run_new(const Point *point, const char *before, double history_span, Error *error)
{
    KernelRun *run = calloc(1, sizeof *run);
    if (!run) {
        (void)OUT_OF_MEMORY(error);
        return NULL;
    }
    run->point = *point;
    if (set_up(run, before, history_span, error))
        return run;
    kernel_run_free(run);
    return NULL;
}

void kernel_run_free(KernelRun *run)
{
    if (!run)
        return;
    grid_controller_free(&run->controller);
    state_free(&run->initial);
    control_tree_free(&run->tree);
    free(run->output);
    free(run);
}
