#include "dde/measure/job_samples.h"

#include "dde/measure/job_power.h"
#include "signal/sample_times.h"

bool job_samples_init(JobSamples *samples, size_t jobs, size_t count)
{
    *samples = (JobSamples){.count = count,
                            .x = malloc(jobs * count * sizeof(float)),
                            .watts = malloc(jobs * count * sizeof(float)),
                            .rates = malloc(jobs * sizeof(double)),
                            .paused = malloc(jobs * sizeof(double))};
    return samples->x && samples->watts && samples->rates && samples->paused;
}

void job_samples_free(JobSamples *samples)
{
    free(samples->x);
    free(samples->watts);
    free(samples->rates);
    free(samples->paused);
    *samples = (JobSamples){0};
}

static double time_of(const JobSamples *samples, const RunSettings *run, size_t index)
{
    const SampleTimes times = {
        .from = run->transient, .until = run->duration, .parts = samples->count};
    return sample_time(times, index, 0, 1);
}

double job_samples_next_time(const JobSamples *samples, const RunSettings *run)
{
    return samples->taken < samples->count ? time_of(samples, run, samples->taken) : INFINITY;
}

void job_samples_take(JobSamples *samples, const Stepper *stepper)
{
    const RunSettings *run = &stepper->problem->point->settings.run;
    const size_t index = samples->taken++;
    const double now = time_of(samples, run, index), elapsed = now - time_of(samples, run, 0);
    const JobStatus *statuses = stepper->problem->statuses;
    for (JobBatch batch = {0}; next_batch(stepper->problem->tree, &batch);) {
        double x[ORDER_BATCH], iterations[ORDER_BATCH], watts[ORDER_BATCH];
        stepper->method->read_phases(stepper, batch, x, iterations);
        batch_power(stepper, batch, x, watts);
        for (size_t i = 0; i < batch.count; i++) {
            const size_t job = batch.first + i;
            samples->x[job * samples->count + index] = (float)x[i];
            samples->watts[job * samples->count + index] = (float)watts[i];
            /* A job's rate holds its first phase until the last is known. */
            const double paused = statuses ? time_paused_until(&statuses[job], now) : 0;
            if (index == 0) {
                samples->rates[job] = iterations[i] + x[i];
                samples->paused[job] = paused;
            } else if (samples->taken == samples->count) {
                const double time = elapsed - (paused - samples->paused[job]);
                const double cycles = iterations[i] + x[i] - samples->rates[job];
                samples->rates[job] = cycles > 0 ? cycles / time : 0;
            }
        }
    }
}
