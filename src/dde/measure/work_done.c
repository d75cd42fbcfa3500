#include "dde/measure/work_done.h"

#include "fleet/smoother.h"

static void add_batch(WorkDone *work, const Stepper *stepper, JobBatch batch, double *cycles)
{
    const ControlTree *tree = stepper->problem->tree;
    const Fleet *fleet = &tree->fleet;
    double x[ORDER_BATCH], done[ORDER_BATCH], total = 0, seconds = 0;
    stepper->method->read_phases(stepper, batch, x, done);
    for (size_t i = 0; i < batch.count; i++) {
        done[i] += x[i];
        const double weighted = of_job(fleet->weight, batch.first + i) * done[i];
        total += weighted;
        seconds += weighted * of_job(fleet->nominal_period, batch.first + i);
    }
    work->cycles += total;
    work->seconds += seconds;
    work->by_priority[tree->groups[batch.group].priority] += seconds;
    for (size_t i = 0; fleet->dummy_power > 0 && i < batch.count; i++) {
        const size_t job = batch.first + i;
        const double duty = of_job(fleet->duty, job);
        const double computed =
            ((done[i] - x[i]) * duty + lesser(x[i], duty)) * of_job(fleet->period, job);
        work->by_net_swing += of_job(fleet->net_weight, job) * computed;
        work->by_dummy_power += job_dummy_power(fleet, job) / fleet->dummy_power * computed;
    }
    if (cycles)
        memcpy(cycles + batch.first, done, batch.count * sizeof *done);
}

WorkDone measure_work(const Stepper *stepper, double *cycles)
{
    WorkDone work = {0};
    for (JobBatch batch = {0}; next_batch(stepper->problem->tree, &batch);)
        add_batch(&work, stepper, batch, cycles);
    return work;
}

WorkDone work_since(WorkDone now, const WorkDone *then)
{
    now.cycles -= then->cycles;
    now.seconds -= then->seconds;
    now.by_net_swing -= then->by_net_swing;
    now.by_dummy_power -= then->by_dummy_power;
    for (size_t i = 0; i < MAX_PRIORITIES; i++)
        now.by_priority[i] -= then->by_priority[i];
    return now;
}
