#include "dde/pacer.h"

#include <stdlib.h>

static double whole_lag(double delay, double step)
{
    return delay < step ? 0 : round(delay / step);
}

size_t pacer_window(double delay, double step, double period)
{
    /* Past half a period jobs have three events a window, and a second round costs what it saves. */
    return (size_t)clamp(lesser(whole_lag(delay, step), round(period / 2 / step)), 1, MAX_WINDOW);
}

bool pacer_start(Pacer *pacer, const Problem *problem, Weights weights)
{
    /* One step more than enough, so that the end of the run lies inside a window. */
    const double steps = floor(problem->duration / problem->step) + 2;
    pacer->problem = problem;
    pacer->steps = (uint64_t)steps;
    pacer->lag = (size_t)lesser(whole_lag(problem->delay, problem->step), steps);
    pacer->window = pacer_window(problem->delay, problem->step, problem->fleet->mean_period);
    pacer->oldest = 0;
    pacer->level = weights.computing;
    pacer->per_weight = 1 / (double)weights.all;
    pacer->undelayed = 1 - problem->delay / problem->step;
    pacer->last_load = problem->past_load;
    pacer->owed = 0;
    pacer->history = malloc((pacer->lag + 1) * sizeof *pacer->history);
    for (size_t i = 0; pacer->history && i < pacer->lag; i++)
        pacer->history[i] = problem->past_load;
    return pacer->history != NULL;
}

void pacer_free(Pacer *pacer)
{
    free(pacer->history);
}

/* The slowdown over a step with this mean gate, when the sensor sees part of that very step. */
static double slowdown_within(const Pacer *pacer, double gate)
{
    return throttle_undelayed(&pacer->problem->throttle, (1 - pacer->undelayed) * pacer->last_load,
                              pacer->undelayed * gate);
}

/* With a delay shorter than the step, the load that sets the speed is not known yet. Predict it
   from the level at the step's start, and repay the error in the next step. The work clock is then
   never off by more than one step's error, which keeps the method second order. */
static void plan_predicted(Pacer *pacer, Clock *clock)
{
    const Throttle *throttle = &pacer->problem->throttle;
    const double level = (double)(int64_t)pacer->level * pacer->per_weight;
    const double slowdown =
        clamp(slowdown_within(pacer, level) + pacer->owed, -1, (1 + throttle->most) / 2);
    pacer->owed -= slowdown;
    clock_extend(clock, 1 - slowdown);
}

void pacer_plan(Pacer *pacer, Clock *clock)
{
    clock_turn(clock);
    if (pacer->lag == 0) {
        plan_predicted(pacer, clock);
        return;
    }
    const Throttle throttle = pacer->problem->throttle;
    const size_t steps = min_size(pacer->window, pacer->steps - (clock->origin.time >> STEP_BITS));
    for (size_t step = 0, sensed = pacer->oldest; step < steps; step++) {
        const double slowdown = throttle_slowdown(&throttle, pacer->history[sensed]);
        pacer->pieces[step].slowdown = slowdown;
        clock_extend(clock, 1 - slowdown);
        sensed = sensed + 1 == pacer->lag ? 0 : sensed + 1;
    }
}

/* Leaves each step's end and exact mean gate in its piece. */
static void integrate_edges(Pacer *pacer, const Clock *clock, Edges *edges)
{
    const double step_length = pacer->problem->step, scale = pacer->per_weight / STEP_TICKS;
    const int64_t first_step = (int64_t)(clock->origin.time >> STEP_BITS);
    uint64_t level = pacer->level;
    for (size_t step = 0; step < clock->steps; step++) {
        /* Each change counts from its own time to the step's end. */
        const Ticks end = (step + 1) * STEP_TICKS;
        const int64_t area = (int64_t)(level * STEP_TICKS + edges->change[step] * end - edges->moment[step]);
        level += edges->change[step];
        pacer->pieces[step].load = (double)area * scale;
        pacer->pieces[step].until = (double)(first_step + (int64_t)step + 1) * step_length;
        edges->change[step] = edges->moment[step] = 0;
    }
    pacer->level = level;
}

void pacer_settle(Pacer *pacer, const Clock *clock, Edges *edges)
{
    const Throttle *throttle = &pacer->problem->throttle;
    Piece *pieces = pacer->pieces;
    integrate_edges(pacer, clock, edges);
    if (pacer->lag == 0) {
        pieces[0].slowdown = slowdown_within(pacer, pieces[0].load);
        pacer->owed += pieces[0].slowdown;
    }
    if (throttle->power_exponent != 0)
        for (size_t step = 0; step < clock->steps; step++)
            pieces[step].load *= throttle_draw(throttle, 1 - pieces[step].slowdown);

    size_t oldest = pacer->oldest;
    for (size_t step = 0; step < clock->steps; step++) {
        pacer->history[oldest] = pieces[step].load;
        oldest = oldest + 1 >= pacer->lag ? 0 : oldest + 1;
    }
    pacer->oldest = oldest;
    pacer->last_load = pieces[clock->steps - 1].load;
    meter_add(pacer->problem->meter, pieces, clock->steps);
}
