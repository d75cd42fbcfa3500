#include "fleet/phase.h"

#include "base/random.h"
#include "fleet/grouping.h"

/* Identical jobs that are aligned exactly never part, even when they repel. */
#define CLUSTER_WIDTH 1e-3

/* `rank` is the job's place in a shuffled order, so that phase and rate are unrelated. */
static double starting_theta(const Fleet *fleet, const StartSettings *start, size_t job,
                             double rank)
{
    const double jobs = (double)fleet->count, clusters = (double)start->clusters;
    if (start->phases == START_EVEN)
        return rank / jobs;
    const double draw = random_uniform(fleet->seed, STREAM_PHASE, job, 0);
    if (start->phases == START_ALIGNED && rank < round(start->fraction * jobs))
        return fmod(rank, clusters) / clusters + CLUSTER_WIDTH * draw;
    return draw;
}

double *starting_phases(const Fleet *fleet, const StartSettings *start, const JobTable *job_table)
{
    double *phases = calloc(fleet->count, sizeof *phases);
    if (!phases)
        return NULL;
    if (start->phases == START_FILE) {
        memcpy(phases, job_table->columns[COLUMN_PHASE], fleet->count * sizeof *phases);
        return to_grouped_order(fleet, phases);
    }
    if (start->phases != START_RANDOM)
        random_ranks(fleet->seed, STREAM_SHUFFLE, phases, fleet->count);
    for (size_t i = 0; i < fleet->count; i++)
        phases[i] = starting_theta(fleet, start, i, phases[i]);
    return to_grouped_order(fleet, phases);
}

void unstretch_phases(const Fleet *fleet, const StartSettings *start, JobRange jobs, double speed,
                      double *phases)
{
    StageBounds bounds;
    for (size_t i = jobs.first; start->phases != START_FILE && i < jobs.end; i++) {
        if (i == jobs.first || fleet->duty.values)
            job_stage_bounds(&bounds, fleet, i, job_waveform(fleet, i), speed);
        phases[i] = map_phase(phases[i], bounds.theta, bounds.x, bounds.count);
    }
}

double *kicked_phases(const Fleet *fleet, double fraction)
{
    double *phases = calloc(fleet->count, sizeof *phases);
    if (!phases)
        return NULL;
    random_ranks(fleet->seed, STREAM_KICKED, phases, fleet->count);
    for (size_t i = 0; i < fleet->count; i++)
        phases[i] = phases[i] < round(fraction * (double)fleet->count)
                        ? random_uniform(fleet->seed, STREAM_KICK_PHASE, i, 0)
                        : NAN;
    phases = to_grouped_order(fleet, phases);
    for (size_t i = 0; phases && i < fleet->count; i++)
        phases[i] *= lesser(CLUSTER_WIDTH, of_job(fleet->duty, i) / 2);
    return phases;
}
