#include "dde/measure/job_power.h"

#include "fleet/smoother.h"

void batch_power(const Stepper *stepper, JobBatch batch, const double *x, double *watts)
{
    const ControlTree *tree = stepper->problem->tree;
    const Fleet *fleet = &tree->fleet;
    const double speed = 1 - stepper->method->slowdown(stepper, batch.group);
    const double fraction = power_fraction(tree->groups[batch.group].curve, speed);
    for (size_t i = 0; i < batch.count; i++) {
        const size_t job = batch.first + i;
        watts[i] = of_job(fleet->comm_power, job) + job_dummy_power(fleet, job);
        if (x[i] < of_job(fleet->duty, job))
            watts[i] += (of_job(fleet->compute_power, job) - watts[i]) * fraction;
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
