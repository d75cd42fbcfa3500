/* How far the jobs have come, and what each draws now. */
#include "dde/survey.h"
#include "fleet/smoother.h"
#include "signal/order.h"

#include <string.h>

static void add_batch(const Survey *survey, size_t group, size_t first, size_t count,
                      Headway *headway, double *cycles)
{
    const ControlTree *tree = survey->problem->tree;
    const Fleet *fleet = &tree->fleet;
    double x[ORDER_BATCH], done[ORDER_BATCH], total = 0, seconds = 0;
    survey->stepper->method->read(survey->stepper, group, first, count, x, done);
    for (size_t i = 0; i < count; i++) {
        done[i] += x[i];
        const double weighted = of_job(fleet->weight, first + i) * done[i];
        total += weighted;
        seconds += weighted * of_job(fleet->nominal, first + i);
    }
    headway->cycles += total;
    headway->seconds += seconds;
    headway->by_priority[tree->groups[group].bench.priority] += seconds;
    for (size_t i = 0; fleet->filler > 0 && i < count; i++) {
        const size_t job = first + i;
        const double duty = of_job(fleet->duty, job);
        const double computed =
            ((done[i] - x[i]) * duty + lesser(x[i], duty)) * of_job(fleet->period, job);
        headway->drawn += of_job(fleet->draw, job) * computed;
        headway->filled += job_filler(fleet, job) / fleet->filler * computed;
    }
    if (cycles)
        memcpy(cycles + first, done, count * sizeof *done);
}

Headway survey_headway(const Survey *survey, double *cycles)
{
    const ControlTree *tree = survey->problem->tree;
    Headway headway = {0};
    for (size_t group = 0; group < tree->group_count; group++) {
        const JobRange jobs = tree->groups[group].bench.jobs;
        for (size_t first = jobs.first; first < jobs.end; first += ORDER_BATCH)
            add_batch(survey, group, first, min_size(ORDER_BATCH, jobs.end - first), &headway,
                      cycles);
    }
    return headway;
}

Headway headway_since(Headway now, const Headway *then)
{
    now.cycles -= then->cycles;
    now.seconds -= then->seconds;
    now.drawn -= then->drawn;
    now.filled -= then->filled;
    for (size_t i = 0; i < MAX_PRIORITIES; i++)
        now.by_priority[i] -= then->by_priority[i];
    return now;
}

void survey_power(const Survey *survey, double *power)
{
    const ControlTree *tree = survey->problem->tree;
    const Fleet *fleet = &tree->fleet;
    const Stepper *stepper = survey->stepper;
    double x[ORDER_BATCH] = {0};
    for (size_t group = 0; group < tree->group_count; group++) {
        const JobRange jobs = tree->groups[group].bench.jobs;
        const double share =
            power_fraction(tree->groups[group].draw, 1 - stepper->method->slowdown(stepper, group));
        for (size_t job = jobs.first; job < jobs.end; job++) {
            const size_t i = (job - jobs.first) % ORDER_BATCH;
            if (i == 0)
                stepper->method->read(stepper, group, job, min_size(ORDER_BATCH, jobs.end - job), x,
                                      NULL);
            const double low = of_job(fleet->low, job) + job_filler(fleet, job);
            power[fleet->origin ? fleet->origin[job] : job] =
                x[i] < of_job(fleet->duty, job) ? low + (of_job(fleet->high, job) - low) * share
                                                : low;
        }
    }
}
