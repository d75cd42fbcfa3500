#include "dde/kernel/replay.h"

#include "dde/grid/feedback.h"

#define OUTPUT(type, name) ((const type *)(run->output + run->input.out.name))

typedef struct {
    Stepper base;
    const KernelRun *run;
    size_t snapshot;
} Replay;

static Stepper *replay_create(const Problem *problem)
{
    Replay *replay = malloc(sizeof *replay);
    if (!replay)
        return NULL;
    *replay = (Replay){.base = {.method = &replay_method, .problem = problem},
                       .run = problem->context->kernel_run};
    return &replay->base;
}

static void replay_destroy(Stepper *stepper)
{
    free(stepper);
}

static bool replay_advance(Stepper *stepper, double until, Error *error)
{
    (void)error;
    ((Replay *)stepper)->snapshot = until == stepper->problem->duration;
    return true;
}

static void replay_read_phases(const Stepper *stepper, JobBatch batch, double *x,
                               double *iterations)
{
    const Replay *replay = (const Replay *)stepper;
    const KernelRun *run = replay->run;
    for (size_t i = 0; i < batch.count; i++) {
        const size_t place =
            replay->snapshot * run->input.slots + job_slot(&run->input, batch.first + i);
        x[i] = OUTPUT(double, phases)[place];
        iterations[i] = OUTPUT(uint32_t, iterations)[place];
    }
}

static void record_history(const KernelRun *run, const Probe *probe)
{
    const KernelInput *input = &run->input;
    Steps steps = {.first = input->first_history_step, .length = input->step};
    for (; steps.first < input->run_steps; steps.first += steps.count) {
        Pieces pieces;
        steps.count = min_size(MAX_PIECES, input->run_steps - steps.first);
        time_pieces(&pieces, steps);
        memcpy(pieces.load, OUTPUT(double, history) + (steps.first - input->first_history_step),
               steps.count * sizeof(double));
        history_record(probe->final_history, &pieces, probe->stats.until, probe->history_span);
    }
}

/* The laws that the kernel covers have no state, so `final` is right as it is. */
static void replay_finish(Stepper *stepper, ControllerState *final)
{
    (void) final;
    const KernelRun *run = ((Replay *)stepper)->run;
    Probe *probe = stepper->problem->probes->whole;
    power_stats_set(&probe->stats, &((const KernelOutput *)run->output)->power);
    power_series_set(&probe->series, &probe->sum, run->input.first_bin, OUTPUT(double, bin_loads),
                     run->input.out.bin_slowdowns ? OUTPUT(double, bin_slowdowns) : NULL);
    if (probe->final_history)
        record_history(run, probe);
}

void replay_order_parameters(const KernelRun *run, OrderParameters *order, double *series)
{
    order->twisted = OUTPUT(RunningStats, order)[0];
    for (size_t m = 0; m < order->harmonics; m++) {
        order->r[m] = OUTPUT(RunningStats, order)[m + 1];
        order->domain_totals[m] = order->r[m].mean * order->r[m].weight;
    }
    if (series)
        memcpy(series, OUTPUT(double, series),
               run->input.state.sampler.rows * order->harmonics * sizeof *series);
}

const Method replay_method = {
    .create = replay_create,
    .destroy = replay_destroy,
    .advance = replay_advance,
    .finish = replay_finish,
    .read_phases = replay_read_phases,
};
