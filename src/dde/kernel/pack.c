#include "dde/kernel/pack.h"

#include "base/machine.h"
#include "dde/grid/block.h"
#include "fleet/phase.h"

#define INPUT(type, name) ((type *)((char *)input + input->in.name))

/* Returns the place that follows the job's rows. */
static size_t pack_stages(KernelInput *input, const Block *block, size_t job, size_t first)
{
    const Fleet *fleet = block->fleet;
    const Waveform *waveform = job_waveform(fleet, job);
    StageBounds bounds;
    job_stage_bounds(&bounds, fleet, job, waveform,
                     1 - block->problem->tree->groups->steady_slowdown);
    for (size_t k = 0; k < waveform->count; k++) {
        const Stage *stage = &waveform->stages[k];
        const double width = bounds.x[k + 1] - bounds.x[k];
        const KernelStage row = {
            .clock = stage->clock,
            .next = (uint32_t)(first + (k + 1) % waveform->count),
            .is_last = stage == last_stage(waveform),
            .order_weight = (float)(of_job(fleet->weight, job) * (double)fleet->count),
            .drawn = block_draw_in(block, job, stage).weight,
            .share = stage->share,
            .end = stage->end,
            .duty = of_job(fleet->duty, job),
            .first_x = bounds.x[k],
            .first_theta = bounds.theta[k],
            .theta_slope = width > 0 ? (bounds.theta[k + 1] - bounds.theta[k]) / width : 0,
        };
        INPUT(KernelStage, stages)[first + k] = row;
        input->drawing_clocks |= (uint32_t)(row.drawn != 0) << row.clock;
    }
    return first + waveform->count;
}

static void pack_job(KernelInput *input, const Block *block, size_t job, size_t first_stage)
{
    const Fleet *fleet = block->fleet;
    const size_t slot = job_slot(input, job);
    const size_t stage = (size_t)(block_stage(block, job) - block_waveform(block, job)->stages);
    INPUT(Ticks, due)[slot] = block->due[job];
    INPUT(Ticks, leading)[slot] = block->leading[job];
    INPUT(Ticks, last)[slot] = block->last[job];
    INPUT(JobCounters, counters)[slot] = (JobCounters){.stage = (uint32_t)(first_stage + stage)};
    INPUT(float, twist_re)[slot] = job_twist(fleet, job, block->problem->tree->controllers->delay);
    if (input->in.rate)
        INPUT(float, rate)[slot] = block->rate[job];
    if (!input->in.jitter)
        return;
    INPUT(JobJitter, jitter)
    [slot] = (JobJitter){
        .nominal = job_nominal_iteration(fleet, job),
        .variance = log_variance(of_job(fleet->jitter, job)),
        .listed_index = job_listed_index(fleet, job),
        .first_number = (uint64_t)problem_iteration_number(block->problem, job, 0),
    };
}

static void pack_jobs(KernelInput *input, const Block *block)
{
    for (size_t slot = 0; slot < input->slots; slot++) {
        INPUT(Ticks, due)[slot] = NEVER;
        INPUT(float, twist_re)[slot] = 0;
    }
    for (size_t job = 0, first_stage = 0, stages = 0; job < block->count; job++) {
        if (job == 0 || stages_differ(block->fleet)) {
            first_stage = stages;
            stages = pack_stages(input, block, job, first_stage);
        }
        pack_job(input, block, job, first_stage);
    }
    phases_to_phasors(INPUT(float, twist_re), INPUT(float, twist_im), input->slots);
}

static void pack_controller(KernelInput *input, const GridController *controller)
{
    INPUT(double, loads)[0] = controller->delay.previous;
    memcpy(INPUT(double, loads) + 1, controller->delay.loads, input->lag * sizeof(double));
    if (controller->has_filter)
        memcpy(INPUT(double, filter_inputs), controller->filter.inputs,
               (controller->filter.window_steps + 1) * sizeof(double));
}

bool kernel_run_pack(const KernelRun *run, char *bytes)
{
    const Problem problem = {.point = &run->point,
                             .tree = &run->tree,
                             .initial = &run->initial,
                             .duration = run->point.settings.run.duration,
                             .step = run->input.step};
    Block block = {.problem = &problem,
                   .fleet = &run->tree.fleet,
                   .count = run->tree.fleet.count,
                   .ticks_a_second = run->input.ticks_a_second};
    char *memory = machine_allocate(block_bytes(block));
    if (!memory)
        return false;
    const WeightSums weights = block_start(&block, memory);
    KernelInput *input = (KernelInput *)bytes;
    *input = run->input;
    input->per_weight = per_weight(weights);
    memcpy(input->state.drawn, weights.drawn, sizeof input->state.drawn);
    pack_jobs(input, &block);
    pack_controller(input, &run->controller);
    free(memory);
    return true;
}
