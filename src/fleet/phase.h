/* A job has two phases, both in cycles. x is the share of the iteration's work done. theta is x
   stretched so that it advances evenly when the job computes at a steady speed; without that,
   steady throttling alone would crowd jobs into the slowed stages and read as order.

       an iteration at the speed s is longer by  1 + sum of share_k (1/s_k - 1)
       stage k takes the part                    (share_k / s_k) / that stretch
       theta is linear in x within each stage */
#pragma once

#include "fleet/job_table.h"
#include "fleet/scatter.h"

/* The periods that an iteration loses at `speed`. */
ALWAYS_INLINE double time_lost(const Waveform *waveform, double duty, double speed)
{
    double lost = 0;
    for (const Stage *stage = waveform->stages; stage <= last_stage(waveform); stage++)
        if (stage->clock != WALL_CLOCK)
            lost += stage_share(waveform, stage, duty) *
                    (1 / speed_at(stage->susceptibility, speed) - 1);
    return lost;
}

/* How much longer an iteration takes at `speed`. */
ALWAYS_INLINE double stretch_at(const Waveform *waveform, double duty, double speed)
{
    return 1 + time_lost(waveform, duty, speed);
}

/* The same for one of the fleet's jobs. On a timetable the period does not stretch: it grows by
   whole cycles, when the job misses slots. */
ALWAYS_INLINE double job_stretch(const Fleet *fleet, size_t job, const Waveform *waveform,
                                 double speed)
{
    const double lost = time_lost(waveform, of_job(fleet->duty, job), speed);
    if (fleet->cycle == 0)
        return 1 + lost;
    return ceil(of_job(fleet->unpadded_period, job) / fleet->cycle + lost - SLOT_GRACE);
}

/* The part of that longer iteration that a leading stage takes. The last has what they leave. */
ALWAYS_INLINE double steady_share(const Stage *stage, double duty, double speed, double stretch)
{
    return duty * stage->share / speed_at(stage->susceptibility, speed) / stretch;
}

/* The phases at which a job's stages begin, and then 1. */
typedef struct {
    size_t count; /* of stages */
    double x[MAX_STAGES + 1], theta[MAX_STAGES + 1];
} StageBounds;

ALWAYS_INLINE void stage_bounds(StageBounds *bounds, const Waveform *waveform, double duty,
                                double speed, double stretch)
{
    const size_t count = bounds->count = waveform->count;
    bounds->x[0] = bounds->theta[0] = 0;
    for (size_t k = 0; k + 1 < count; k++) {
        const Stage *stage = &waveform->stages[k];
        bounds->x[k + 1] = duty * stage->end;
        bounds->theta[k + 1] = bounds->theta[k] + steady_share(stage, duty, speed, stretch);
    }
    bounds->x[count] = bounds->theta[count] = 1;
}

ALWAYS_INLINE void job_stage_bounds(StageBounds *bounds, const Fleet *fleet, size_t job,
                                    const Waveform *waveform, double speed)
{
    stage_bounds(bounds, waveform, of_job(fleet->duty, job), speed,
                 job_stretch(fleet, job, waveform, speed));
}

/* Maps a phase within [0, 1] so that the stages, which began at `from`, begin at `to`. */
ALWAYS_INLINE double map_phase(double phase, const double *from, const double *to, size_t stages)
{
    size_t k = 0;
    while (k + 1 < stages && phase >= from[k + 1])
        k++;
    if (k + 1 < stages)
        return to[k] + (phase - from[k]) * (to[k + 1] - to[k]) / (from[k + 1] - from[k]);
    return from[k] < 1 ? 1 - (1 - phase) * (1 - to[k]) / (1 - from[k]) : to[k];
}

ALWAYS_INLINE double theta_of(const StageBounds *bounds, double x)
{
    return map_phase(x, bounds->x, bounds->theta, bounds->count);
}

/* Each of these gives an x for every job, for the caller to free; NULL if memory is short. */

/* At time 0. Generated starts come as theta, so that a random one is already steady once
   `unstretch_phases` has turned each job's into x, at its speed. */
double *starting_phases(const Fleet *fleet, const StartSettings *start, const JobTable *job_table);
void unstretch_phases(const Fleet *fleet, const StartSettings *start, JobRange jobs, double speed,
                      double *phases);

/* Just after a kick; NaN for the jobs that it spares. */
double *kicked_phases(const Fleet *fleet, double fraction);
