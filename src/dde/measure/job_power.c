#include "dde/measure/job_power.h"

void batch_power(const Stepper *stepper, JobBatch batch, const double *x, double *watts)
{
    const ControlTree *tree = stepper->problem->tree;
    const Fleet *fleet = &tree->fleet;
    const double speed = 1 - stepper->method->slowdown(stepper, batch.group);
    double fractions[MAX_CLOCKS];
    for (size_t c = 0; c < fleet->clocks.count; c++)
        fractions[c] = power_fraction(tree->groups[batch.group].curve,
                                      speed_at(fleet->clocks.susceptibility[c], speed));
    for (size_t i = 0; i < batch.count; i++) {
        const size_t job = batch.first + i;
        const Activity activity = problem_activity(stepper->problem, job);
        if (activity != ITERATING) {
            watts[i] = rest_power(fleet, job, activity);
            continue;
        }
        const Stage *stage = stage_at(job_waveform(fleet, job), of_job(fleet->duty, job), x[i]);
        const double base = job_base_power(fleet, job);
        watts[i] = base + (of_job(fleet->compute_power, job) - base) *
                              net_level(fleet, job, stage) * fractions[stage->clock];
    }
}

void measure_job_power(const Stepper *stepper, double *watts)
{
    const ControlTree *tree = stepper->problem->tree;
    for (JobBatch batch = {0}; next_batch(tree, &batch);) {
        double x[ORDER_BATCH], iterations[ORDER_BATCH], own[ORDER_BATCH];
        stepper->method->read_phases(stepper, batch, x, iterations);
        batch_power(stepper, batch, x, own);
        for (size_t i = 0; i < batch.count; i++)
            watts[job_listed_index(&tree->fleet, batch.first + i)] = own[i];
    }
}
