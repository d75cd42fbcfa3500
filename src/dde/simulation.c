#include "dde/entry_points.h"

#include "dde/interventions.h"
#include "dde/kernel/replay.h"
#include "dde/measure/job_power.h"
#include "dde/measure/job_samples.h"
#include "dde/measure/locking.h"
#include "dde/measure/output_variables.h"
#include "dde/measure/results.h"
#include "dde/method_choice.h"
#include "model/sampler.h"
#include "scenario/keys.h"

typedef struct {
    const Settings *settings;
    ModelOutput *output;
    ControlTree tree;
    RunState initial, final; /* the second is empty outside a continuation */
    SiteStorage storage;
    Problem problem;
    Stepper *stepper;
    Intervention interventions[MAX_INTERVENTIONS + 1];
    size_t interventions_done;
    size_t job_power_rows; /* recorded so far */
    LockTimer lock_timer;
    Measurements measured;
} Simulation;

/* A point that the kernel has solved was set up then. */
static bool set_up_start(Simulation *sim, const Point *point, const ContinuationState *continuation,
                         KernelRun *solved, Error *error)
{
    if (!solved)
        return control_tree_build(&sim->tree, point, error) &&
               (state_begin(&sim->initial, &sim->tree, point,
                            continuation ? continuation->before : NULL) ||
                OUT_OF_MEMORY(error));
    sim->tree = solved->tree;
    sim->initial = solved->initial;
    solved->tree = (ControlTree){0};
    solved->initial = (RunState){0};
    return true;
}

static bool set_up_final_state(Simulation *sim, const ContinuationState *continuation)
{
    if (!continuation)
        return true;
    if (!state_prepare_final(&sim->final, &sim->initial, &sim->tree, sim->settings->run.duration,
                             continuation->longest_memory))
        return false;
    for (size_t i = 0; i < sim->tree.controller_count; i++) {
        sim->measured.probes.items[i].final_history = &sim->final.controllers[i].history;
        sim->measured.probes.items[i].history_span = continuation->longest_memory;
    }
    return true;
}

/* The run changes the statuses, so it takes a copy. */
static bool copy_statuses(Simulation *sim)
{
    const size_t bytes = sim->tree.fleet.count * sizeof(JobStatus);
    if (!sim->initial.statuses)
        return true;
    sim->problem.statuses = malloc(bytes);
    return sim->problem.statuses && memcpy(sim->problem.statuses, sim->initial.statuses, bytes);
}

/* False if memory is short. */
static bool set_up(Simulation *sim, const Point *point, const ContinuationState *continuation,
                   const Context *context)
{
    Measurements *measured = &sim->measured;
    const MethodChoice choice = choose_method(point);
    sim->problem = (Problem){
        .point = point,
        .tree = &sim->tree,
        .initial = &sim->initial,
        .probes = &measured->probes,
        .duration = sim->settings->run.duration,
        .step = choice.step,
        .context = context,
    };
    list_interventions(sim->settings, sim->interventions);
    if (!probes_init(&measured->probes, &sim->tree, sim->settings, sim->output) ||
        !set_up_final_state(sim, continuation) || !copy_statuses(sim))
        return false;
    if (has_storage(sim->settings)) {
        sim->storage = site_storage_for(&sim->settings->storage, choice.step, sim->initial.storage,
                                        measured->probes.whole,
                                        sim->output->values[DDE_STORAGE_CHARGE_SERIES]);
        sim->problem.storage = &sim->storage;
    }
    if (job_rates_wanted(sim->settings)) {
        measured->cycles_at_transient = malloc(sim->tree.fleet.count * sizeof(double));
        measured->cycles_at_end = malloc(sim->tree.fleet.count * sizeof(double));
        if (!measured->cycles_at_transient || !measured->cycles_at_end)
            return false;
    }
    sim->stepper = (context->kernel_run ? &replay_method : choice.method)->create(&sim->problem);
    return sim->stepper && order_parameters_init(&measured->order, sim->stepper);
}

static void tear_down(Simulation *sim)
{
    if (sim->stepper)
        sim->stepper->method->destroy(sim->stepper);
    order_parameters_free(&sim->measured.order);
    probes_free(&sim->measured.probes);
    free(sim->measured.cycles_at_transient);
    free(sim->measured.cycles_at_end);
    free(sim->problem.statuses);
    state_free(&sim->initial);
    state_free(&sim->final);
    control_tree_free(&sim->tree);
}

static bool step_to(Simulation *sim, double until, Error *error)
{
    Stepper *stepper = sim->stepper;
    while (sim->interventions[sim->interventions_done].time <= until) {
        const Intervention *next = &sim->interventions[sim->interventions_done++];
        if (!stepper->method->advance(stepper, next->time, error))
            return false;
        if (!next->apply(stepper))
            return OUT_OF_MEMORY(error);
    }
    if (!context_proceed(sim->problem.context, until / sim->problem.duration, error))
        return false;
    return stepper->method->advance(stepper, until, error);
}

/* INFINITY if no more rows of the jobs' own power are wanted. */
static double next_job_power_time(const Simulation *sim)
{
    const PowerSeries *series = &sim->measured.probes.whole->series;
    if (!sim->output->values[DDE_JOB_POWER] || sim->job_power_rows == series->bins)
        return INFINITY;
    return ((double)sim->job_power_rows + 0.5) * series->interval;
}

static void record_job_power(Simulation *sim)
{
    const size_t rows = sim->measured.probes.whole->series.bins;
    const size_t row_length = sim->output->lengths[DDE_JOB_POWER] / rows;
    double *row = sim->output->values[DDE_JOB_POWER] + sim->job_power_rows++ * row_length;
    measure_job_power(sim->stepper, row);
}

/* Pauses on the way for whatever is measured job by job. */
static bool advance(Simulation *sim, double until, Error *error)
{
    JobSamples *samples = sim->problem.context->job_samples;
    for (;;) {
        const double row_time = next_job_power_time(sim);
        const double sample_time =
            samples ? job_samples_next_time(samples, &sim->settings->run) : INFINITY;
        const double lock_sample_time =
            lock_timer_next_time(&sim->lock_timer, sim->settings, sim->output);
        const double time = lesser(lesser(row_time, sample_time), lock_sample_time);
        if (time > until)
            return step_to(sim, until, error);
        if (!step_to(sim, time, error))
            return false;
        if (time == row_time)
            record_job_power(sim);
        else if (time == lock_sample_time)
            lock_timer_take(&sim->lock_timer, &sim->measured.order, sim->output);
        else
            job_samples_take(samples, sim->stepper);
    }
}

static bool sample_until(Simulation *sim, Sampler *sampler, double until, Error *error)
{
    const bool is_sampled = sim->problem.context->kernel_run != NULL;
    for (OrderSample sample; !is_sampled && sampler_next(sampler, until, &sample);) {
        if (!advance(sim, sample.time, error))
            return false;
        order_parameters_sample(&sim->measured.order, sample.row, sample.weight);
        if (!sample.row)
            sampler->is_dense = order_varies_much(&sim->measured.order);
    }
    return advance(sim, lesser(until, sim->problem.duration), error);
}

static bool integrate(Simulation *sim, Error *error)
{
    Measurements *measured = &sim->measured;
    Sampler sampler = sampler_for(sim->settings, sim->output->values[DDE_R_SERIES]);
    for (size_t m = 0; m < MAX_HARMONICS; m++)
        measured->order.r[m].expected = (double)sampler.measured.parts;
    if (sim->problem.context->kernel_run)
        replay_order_parameters(sim->problem.context->kernel_run, &measured->order, sampler.series);

    if (!sample_until(sim, &sampler, sim->settings->run.transient, error))
        return false;
    const WorkDone before = measure_work(sim->stepper, measured->cycles_at_transient);
    if (!sample_until(sim, &sampler, INFINITY, error))
        return false;
    measured->work = work_since(measure_work(sim->stepper, measured->cycles_at_end), &before);

    if (sim->final.phases) {
        measure_work(sim->stepper, sim->final.phases);
        for (size_t i = 0; i < sim->tree.fleet.count; i++)
            sim->final.phases[i] += floor(sim->initial.phases[i]);
    }
    for (size_t i = 0; sim->final.statuses && i < sim->tree.fleet.count; i++)
        sim->final.statuses[i] =
            status_after(sim->problem.statuses[i], &sim->tree.fleet, i, sim->problem.duration);
    sim->stepper->method->finish(sim->stepper, sim->final.controllers);
    if (sim->problem.storage)
        sim->final.storage = sim->storage.final;
    probes_finish(&measured->probes);
    return true;
}

bool dde_simulate(const Point *point, ContinuationState *continuation, const Context *context,
                  ModelOutput *output, Error *error)
{
    Simulation sim = {.settings = &point->settings, .output = output};
    bool ok = set_up_start(&sim, point, continuation, context->kernel_run, error);
    if (ok && !set_up(&sim, point, continuation, context))
        ok = OUT_OF_MEMORY(error);
    if (ok)
        ok = integrate(&sim, error);
    if (ok && !store_results(&sim.measured, &sim.problem, output))
        ok = OUT_OF_MEMORY(error);
    if (ok && continuation)
        state_save(&sim.final, &sim.tree, continuation->after);
    tear_down(&sim);
    return ok;
}
