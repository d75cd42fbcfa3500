#include "dde/measure/work_done.h"

static void add_filled_job(WorkDone *work, const Fleet *fleet, size_t job, double whole, double x)
{
    const Waveform *waveform = job_waveform(fleet, job);
    const double duty = of_job(fleet->duty, job), dummy = job_dummy_power(fleet, job);
    const double swing = of_job(fleet->compute_power, job) - of_job(fleet->comm_power, job);
    double from = 0;
    for (const Stage *stage = waveform->stages; stage <= last_stage(waveform); stage++) {
        const double share = stage_share(waveform, stage, duty);
        const double time =
            (whole * share + clamp(x - from, 0, share)) * of_job(fleet->period, job);
        work->by_net_swing += of_job(fleet->net_weight, job) * net_level(fleet, job, stage) * time;
        const double needless = stage->level == 1 ? dummy : lesser(swing * stage->level, dummy);
        work->by_dummy_power += needless / fleet->dummy_power * time;
        from += share;
    }
}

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
    for (size_t i = 0; fleet->dummy_power > 0 && i < batch.count; i++)
        add_filled_job(work, fleet, batch.first + i, done[i] - x[i], x[i]);
    for (size_t i = 0; fleet->ramp_levels && i < batch.count; i++) {
        const size_t job = batch.first + i;
        work->ramp_energy += done[i] * of_job(fleet->unpadded_period, job) * fleet->swing *
                             of_job(fleet->weight, job) *
                             fleet->ramp_levels[(size_t)of_job(fleet->waveform, job)];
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
    now.ramp_energy -= then->ramp_energy;
    now.by_net_swing -= then->by_net_swing;
    now.by_dummy_power -= then->by_dummy_power;
    for (size_t i = 0; i < MAX_PRIORITIES; i++)
        now.by_priority[i] -= then->by_priority[i];
    return now;
}
