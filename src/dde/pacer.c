#include "dde/pacer.h"

#include <stdlib.h>

static double whole_lag(double delay, double step)
{
    return delay < step ? 0 : round(delay / step);
}

size_t pacer_window(double delay, double step, double period)
{
    /* In a longer window jobs need a second round, which costs what the length saves. */
    return (size_t)clamp(lesser(whole_lag(delay, step), round(period / 2 / step)), 1, MAX_WINDOW);
}

/* Brings the sensor to its state at time 0, by running it over as much of the past as it
   remembers. */
static bool warm_filter(Pacer *pacer)
{
    const Problem *problem = pacer->problem;
    const Past *past = problem->past;
    const double step = problem->step;
    const size_t steps = past->count > 1 ? (size_t)ceil(sensor_memory(problem->sensor) / step) : 0;
    const double start = -(double)steps * step;
    size_t cursor = 0;
    if (!filter_start(
            &pacer->filter, problem->sensor, step, problem->elapsed + start,
            past_mean(past, start - problem->delay - step, start - problem->delay, &cursor),
            problem->throttle.power_exponent != 0))
        return false;
    for (size_t i = 0; i < steps; i++) {
        const double from = start + (double)i * step - problem->delay;
        filter_step(&pacer->filter, past_mean(past, from, from + step, &cursor));
    }
    return true;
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
    pacer->last_load =
        past_mean(problem->past, -lesser(problem->step, problem->delay), 0, &(size_t){0});
    pacer->owed = 0;
    pacer->history = malloc((pacer->lag + 1) * sizeof *pacer->history);
    for (size_t i = 0, cursor = 0; pacer->history && i < pacer->lag; i++) {
        const double from = (double)i * problem->step - problem->delay;
        pacer->history[i] = past_mean(problem->past, from, from + problem->step, &cursor);
    }
    pacer->filters = !sensor_is_bare(problem->sensor);
    return pacer->history && (!pacer->filters || warm_filter(pacer));
}

void pacer_free(Pacer *pacer)
{
    free(pacer->history);
    filter_free(&pacer->filter);
}

/* The slowdown over a step with this mean gate, when the sensor sees part of that very step. */
static double slowdown_within(const Pacer *pacer, double gate)
{
    double past = (1 - pacer->undelayed) * pacer->last_load, share = pacer->undelayed;
    if (pacer->filters) {
        const double reading = filter_peek(&pacer->filter, past);
        share = filter_peek(&pacer->filter, past + share) - reading;
        past = reading;
    }
    return throttle_undelayed(&pacer->problem->throttle, past, share * gate);
}

/* With a delay shorter than the step, the load that sets the speed is not known yet. Predict it
   from the level at the step's start, and repay the error in the next step. The work clock is then
   never off by more than one step's error, which keeps the method second order. */
static double predict_slowdown(Pacer *pacer)
{
    const double level = (double)(int64_t)pacer->level * pacer->per_weight;
    const double slowdown = clamp(slowdown_within(pacer, level) + pacer->owed, -1,
                                  (1 + pacer->problem->throttle.most) / 2);
    pacer->owed -= slowdown;
    return slowdown;
}

VECTORISED static void apply_law(Throttle throttle, const double *restrict load, size_t count,
                                 double *restrict slowdown)
{
    for (size_t i = 0; i < count; i++)
        slowdown[i] = throttle_slowdown(&throttle, load[i]);
}

/* How many of the next `steps` places in the ring come before it wraps round. */
static size_t before_wrap(const Pacer *pacer, size_t steps)
{
    return min_size(steps, pacer->lag - pacer->oldest);
}

/* The history's places are about to be replaced, so the readings can overwrite them. */
static void respond(Pacer *pacer, double *loads, size_t count, double *slowdown)
{
    for (size_t i = 0; pacer->filters && i < count; i++)
        loads[i] = filter_step(&pacer->filter, loads[i]);
    apply_law(pacer->problem->throttle, loads, count, slowdown);
}

void pacer_plan(Pacer *pacer, Clock *clock)
{
    const size_t steps =
        min_size(pacer->window, pacer->steps - (clock_end(clock).time >> STEP_BITS));
    double *slowdown = pacer->pieces.slowdown;
    if (pacer->lag == 0) {
        slowdown[0] = predict_slowdown(pacer);
    } else {
        const size_t part = before_wrap(pacer, steps);
        respond(pacer, pacer->history + pacer->oldest, part, slowdown);
        if (part < steps)
            respond(pacer, pacer->history, steps - part, slowdown + part);
    }
    clock_open(clock, slowdown, steps);
}

/* Makes each step a piece, whose load is for now the exact mean of the gate. */
static void integrate_edges(Pacer *restrict pacer, const Clock *clock, Edges *restrict edges)
{
    const double step_length = pacer->problem->step, scale = pacer->per_weight / STEP_TICKS;
    const int64_t first_step = (int64_t)(clock->origin.time >> STEP_BITS);
    const size_t steps = pacer->pieces.count = clock->steps;
    uint64_t level = pacer->level;
    for (size_t step = 0; step < steps; step++) {
        /* Each change counts from its own time to the step's end. */
        const Ticks end = (step + 1) * STEP_TICKS;
        const uint64_t area = level * STEP_TICKS + edges->change[step] * end - edges->moment[step];
        level += edges->change[step];
        pacer->pieces.load[step] = (double)(int64_t)area * scale;
        pacer->pieces.until[step] = (double)(first_step + (int64_t)step + 1) * step_length;
        edges->change[step] = edges->moment[step] = 0;
    }
    pacer->level = level;
}

static void remember(Pacer *pacer, const double *load, size_t steps)
{
    const size_t part = before_wrap(pacer, steps);
    memcpy(pacer->history + pacer->oldest, load, part * sizeof *load);
    pacer->oldest += part;
    if (pacer->oldest < pacer->lag)
        return;
    pacer->oldest = steps - part;
    memcpy(pacer->history, load + part, pacer->oldest * sizeof *load);
}

void pacer_settle(Pacer *pacer, const Clock *clock, Edges *edges)
{
    const Throttle *throttle = &pacer->problem->throttle;
    Pieces *pieces = &pacer->pieces;
    integrate_edges(pacer, clock, edges);
    if (pacer->lag == 0) {
        pieces->slowdown[0] = slowdown_within(pacer, pieces->load[0]);
        pacer->owed += pieces->slowdown[0];
    }
    for (size_t step = 0; throttle->power_exponent != 0 && step < pieces->count; step++)
        pieces->load[step] *= throttle_draw(throttle, 1 - pieces->slowdown[step]);

    if (pacer->lag == 0 && pacer->filters)
        filter_step(&pacer->filter,
                    pacer->last_load + pacer->undelayed * (pieces->load[0] - pacer->last_load));
    if (pacer->lag == 0)
        pacer->last_load = pieces->load[0];
    else
        remember(pacer, pieces->load, pieces->count);
    meter_add(pacer->problem->meter, pieces);
}
