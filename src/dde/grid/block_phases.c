#include "dde/grid/block_phases.h"

ALWAYS_INLINE double phase_of(const Block *block, const ClockReadings *now, size_t job,
                              const Waveform *waveform, const Stage *stage)
{
    const Iteration ticks = {.leading = (double)(int64_t)block->leading[job],
                             .last = (double)(int64_t)block->last[job]};
    return phase_in_stage(waveform, stage, of_job(block->fleet->duty, block->first + job),
                          (double)(int64_t)(block->due[job] - now->of[stage->clock]), ticks);
}

ALWAYS_INLINE double any_phase(const Block *block, const ClockReadings *now, size_t job)
{
    if (block_activity(block, job) != ITERATING)
        return block->problem->statuses[block->first + job].resting_x;
    return phase_of(block, now, job, block_waveform(block, job), block_stage(block, job));
}

double block_phase(const Block *block, const ClockReadings *now, size_t job)
{
    return any_phase(block, now, job);
}

VECTORISED void block_read_phases(const Block *block, const ClockReadings *now, size_t first,
                                  size_t count, double *x)
{
    if (!only_two_levels(block->fleet)) {
        for (size_t i = 0; i < count; i++)
            x[i] = any_phase(block, now, first + i);
        return;
    }
    /* A wait for a slot is no fixed share of the iteration, so each stage has its own scale. */
    if (block->fleet->cycle > 0) {
        for (size_t i = 0, job = first; i < count; i++, job++)
            x[i] = block->due[job] < WAITING
                       ? phase_of(block, now, job, &two_level_waveform, &two_levels[0])
                       : phase_of(block, now, job, &two_level_waveform, &two_levels[1]);
        return;
    }
    const Ticks *due = block->due + first, *compute = block->leading + first;
    const Ticks *comm = block->last + first;
    const Ticks work = now->of[WORK_CLOCK], wall = now->of[WALL_CLOCK];
#pragma omp simd
    for (size_t i = 0; i < count; i++)
        x[i] = two_level_phase(due[i], compute[i], comm[i], work, wall);
}

VECTORISED void block_read_phases_f32(const Block *block, const ClockReadings *now, size_t first,
                                      size_t count, float *x)
{
    if (!block->rate) {
        double precise[ORDER_BATCH];
        block_read_phases(block, now, first, count, precise);
        for (size_t i = 0; i < count; i++)
            x[i] = (float)precise[i];
        return;
    }
    const Ticks *due = block->due + first;
    const Ticks work = now->of[WORK_CLOCK], time = now->of[WALL_CLOCK] - WAITING;
    const float *rate = block->rate + first, duty = (float)block->fleet->duty.shared;
#pragma omp simd
    for (size_t i = 0; i < count; i++)
        x[i] = two_level_phase_f32(due[i], rate[i], duty, work, time);
}
