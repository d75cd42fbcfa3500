#include "fleet/phase.h"

#include "base/random.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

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

double *starting_phases(const Fleet *fleet, const StartSettings *start, const Roster *roster,
                        double speed)
{
    double *phases = calloc(fleet->count, sizeof *phases);
    if (!phases)
        return NULL;
    if (start->phases == START_FILE)
        return memcpy(phases, roster->columns[COLUMN_PHASE], fleet->count * sizeof *phases);
    if (start->phases != START_RANDOM)
        random_ranks(fleet->seed, STREAM_SHUFFLE, phases, fleet->count);
    for (size_t i = 0; i < fleet->count; i++)
        phases[i] = move_edge(starting_theta(fleet, start, i, phases[i]),
                              steady_duty(fleet, i, speed), of_job(fleet->duty, i));
    return phases;
}

double *kicked_phases(const Fleet *fleet, double fraction)
{
    double *phases = calloc(fleet->count, sizeof *phases);
    if (!phases)
        return NULL;
    random_ranks(fleet->seed, STREAM_KICKED, phases, fleet->count);
    for (size_t i = 0; i < fleet->count; i++) {
        const double width = lesser(CLUSTER_WIDTH, of_job(fleet->duty, i) / 2);
        phases[i] = phases[i] < round(fraction * (double)fleet->count)
                        ? width * random_uniform(fleet->seed, STREAM_KICK_PHASE, i, 0)
                        : NAN;
    }
    return phases;
}
