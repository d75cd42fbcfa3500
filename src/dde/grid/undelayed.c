#include "dde/grid/undelayed.h"

#include "control/proportional.h"

bool undelayed_applies(const Feedback *feedback, const Block *block)
{
    const Problem *problem = feedback->problem;
    const GridController *controller = feedback->controllers;
    const PowerSum *sum = &controller->settings->sum;
    const bool has_plain_loop =
        problem->probes->count == 1 && !problem->storage &&
        grid_controller_is_implicit(controller) &&
        controller->settings->throttle.law->peek == proportional_peek && !controller->has_filter &&
        !feedback->predictor.power_follows_speed && !background_varies(problem, sum) &&
        problem->tree->groups->power.net_swing == sum->power.swing;
    const bool has_plain_jobs = !block->stage && !block->iterations_differ;
    return has_plain_loop && has_plain_jobs && block->has_queues &&
           block->shortest[WORK_CLOCK] >= 2 * STEP_TICKS &&
           block->shortest[WALL_CLOCK] >= STEP_TICKS;
}

/* The edges of one step. */
typedef struct {
    uint64_t change, moment;
} StepEdges;

ALWAYS_INLINE DueJobs due_before(const Block *block, size_t clock, Ticks now, Ticks limit)
{
    BucketQueue *queue = &block->queues[clock];
    if (limit > queue->until)
        bucket_queue_fill(queue, block->due, block->count, now, now + block->shortest[clock]);
    return bucket_queue_take(queue, block->due, limit);
}

ALWAYS_INLINE StepEdges move_jobs(const Block *block, ClockReading now, Ticks step_work,
                                  bool are_equal)
{
    const Ticks wall = WAITING + now.time, inverse = inverse_step_work(step_work);
    const DueJobs finishing = due_before(block, WORK_CLOCK, now.work, now.work + step_work);
    const DueJobs starting = due_before(block, WALL_CLOCK, wall, wall + STEP_TICKS);
    Ticks *restrict due = block->due;
    StepEdges edges = {0};
    for (const BlockIndex *job = starting.at; job < starting.at + starting.count; job++) {
        const Ticks time = due[*job] - wall;
        due[*job] = now.work + (time * step_work >> STEP_BITS) + block->leading[*job];
        block->iterations[*job]++;
        edges.change += (are_equal ? 1 : block->weight[*job]);
        edges.moment += (are_equal ? 1 : block->weight[*job]) * time;
    }
    for (const BlockIndex *job = finishing.at; job < finishing.at + finishing.count; job++) {
        const Ticks time = (due[*job] - now.work) * inverse >> STEP_BITS;
        due[*job] = wall + time + block->last[*job];
        edges.change -= (are_equal ? 1 : block->weight[*job]);
        edges.moment -= (are_equal ? 1 : block->weight[*job]) * time;
    }
    const uint64_t unit = are_equal ? block->weight[0] : 1;
    return (StepEdges){.change = unit * edges.change, .moment = unit * edges.moment};
}

/* What predictor_corrector.c finds for a step with that load, after one with the `previous`. */
ALWAYS_INLINE double response(const Throttle *throttle, double swing, double fraction,
                              double previous, double load)
{
    const double per_watt = (1 - fraction) * (1 / swing);
    return proportional_slowdown(throttle, fraction * previous + per_watt * (swing * load));
}

void undelayed_advance(Feedback *feedback, Block *block, size_t steps)
{
    GroupState *group = feedback->groups;
    WorkClock *clock = &group->clocks.work;
    const Block jobs = *block;
    const Throttle throttle = feedback->controllers->settings->throttle;
    const double swing = feedback->controllers->settings->sum.power.swing;
    const double per_weight = group->per_weight, most = (1 + throttle.max_slowdown) / 2;
    DelayLine line = feedback->controllers->delay;
    ClockReading now = clock->origin;
    double slowdown = group->pieces.slowdown[0], carried = group->carried_error;

    /* A kick at the window's start has left edges. */
    uint64_t drawn = group->weights.drawn[WORK_CLOCK] + group->edges->change[0];
    group->edges->change[0] = 0;
    for (size_t step = 0; step < steps; step++) {
        if (step > 0) {
            const double load = (double)(int64_t)drawn * per_weight;
            slowdown = response(&throttle, swing, line.fraction, line.previous, load);
            slowdown = clamp(slowdown + carried, -1, most);
            carried -= slowdown;
        }
        const Ticks step_work = step_work_at(slowdown);
        const StepEdges edges = jobs.equal_weights ? move_jobs(&jobs, now, step_work, true)
                                                   : move_jobs(&jobs, now, step_work, false);
        now = (ClockReading){.time = now.time + STEP_TICKS, .work = now.work + step_work};
        drawn += edges.change;
        const double load =
            (double)(int64_t)(drawn * STEP_TICKS - edges.moment) * (per_weight / STEP_TICKS);
        group->pieces.load[step] = load;
        group->pieces.slowdown[step] =
            response(&throttle, swing, line.fraction, line.previous, load);
        carried += group->pieces.slowdown[step];
        line.previous = load;
    }

    feedback->controllers->delay = line;
    group->weights.drawn[WORK_CLOCK] = drawn;
    group->carried_error = carried;
    clock->origin = now;
    clock->steps = 0;
    feedback->window.count = steps;
    time_pieces(&group->pieces, feedback->window);
    probe_add_short(feedback->problem->probes->items, &group->pieces);
    feedback_open_window(feedback);
}
