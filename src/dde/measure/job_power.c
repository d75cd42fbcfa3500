#include "dde/measure/job_power.h"

#include "fleet/smoother.h"

void measure_job_power(const Stepper *stepper, double *watts)
{
    const ControlTree *tree = stepper->problem->tree;
    const Fleet *fleet = &tree->fleet;
    for (JobBatch batch = {0}; next_batch(tree, &batch);) {
        double x[ORDER_BATCH], iterations[ORDER_BATCH];
        stepper->method->read_phases(stepper, batch, x, iterations);
        const double speed = 1 - stepper->method->slowdown(stepper, batch.group);
        const double fraction = power_fraction(tree->groups[batch.group].curve, speed);
        for (size_t job = batch.first; job < batch.first + batch.count; job++) {
            double power = of_job(fleet->comm_power, job) + job_dummy_power(fleet, job);
            if (x[job - batch.first] < of_job(fleet->duty, job))
                power += (of_job(fleet->compute_power, job) - power) * fraction;
            watts[job_listed_index(fleet, job)] = power;
        }
    }
}
