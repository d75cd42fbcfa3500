#include "dde/regulator.h"

#include <stdlib.h>
#include <string.h>

#define ROUNDING 1e-9

double whole_lag(double delay, double step)
{
    return floor(delay / step * (1 + 1e-12) + ROUNDING);
}

/* Brings the sensor to its state at time 0, by running it over as much of the past as it
   remembers. */
static bool warm_filter(Regulator *regulator)
{
    const Controller *controller = regulator->controller;
    const Past *past = &regulator->tap->past;
    const double step = regulator->problem->step, delay = controller->delay;
    const size_t steps =
        past->count > 1 ? (size_t)ceil(sensor_memory(&controller->sensor) / step) : 0;
    const double start = -(double)steps * step;
    size_t cursor = 0;
    if (!filter_start(&regulator->filter, &controller->sensor, step,
                      regulator->problem->elapsed + start,
                      past_mean(past, start - delay - step, start - delay, &cursor),
                      controller->throttle.draw.exponent != 0))
        return false;
    /* A dimmer's step is all or nothing, so it cannot be solved together with its own effect. */
    regulator->filter.looks_back |= controller->dims && regulator->lag == 0;
    for (size_t i = 0; i < steps; i++) {
        const double from = start + (double)i * step - delay;
        filter_step(&regulator->filter, past_mean(past, from, from + step, &cursor));
    }
    return true;
}

bool regulator_start(Regulator *regulator, const Problem *problem, size_t controller, double steps)
{
    const double step = problem->step, delay = problem->tree->controllers[controller].delay;
    const double lag = whole_lag(delay, step), late = delay / step - lag;
    *regulator = (Regulator){
        .problem = problem,
        .controller = &problem->tree->controllers[controller],
        .tap = &problem->taps->items[controller],
        .per_watt = 1 / problem->tree->controllers[controller].feed.supply.swing,
        .lag = (size_t)lesser(lag, steps),
        .late = lag > 0 && late < 2 * ROUNDING + 2e-12 * lag ? 0 : late,
    };
    const Past *past = &regulator->tap->past;
    const double first = regulator->late * step - delay;
    size_t cursor = 0;
    regulator->last_sensed = past_mean(past, -delay, first, &cursor);
    regulator->history = malloc((regulator->lag + 1) * sizeof *regulator->history);
    for (size_t i = 0; regulator->history && i < regulator->lag; i++) {
        const double from = (double)i * step + first;
        regulator->history[i] = past_mean(past, from, from + step, &cursor);
    }
    regulator->filters = !sensor_is_bare(&regulator->controller->sensor);
    return regulator->history && (!regulator->filters || warm_filter(regulator));
}

void regulator_free(Regulator *regulator)
{
    free(regulator->history);
    filter_free(&regulator->filter);
}

/* Moves the sensor on by a step, whose load was `lag` steps ago. The rest of the delay blends it
   with the step before, which is second order. */
static double read_sensor(Regulator *regulator, double load)
{
    const double delayed = load + regulator->late * (regulator->last_sensed - load);
    regulator->last_sensed = load;
    return regulator->filters ? filter_step(&regulator->filter, delayed) : delayed;
}

/* The mean notches over a step that left the sensor in this state. */
static double dim(Regulator *regulator, const FilterState *sensor, uint64_t step)
{
    const Dimmer *dimmer = &regulator->controller->dimmer;
    const double when = sensor->polled_at, before = regulator->tap->notches;
    const double time = ((double)step + when + ROUNDING) * regulator->problem->step;
    const bool is_lost = time >= dimmer->outage_from && time < dimmer->outage_until;
    if (when < 1 && !is_lost && time < regulator->problem->duration)
        regulator->tap->notches = dimmer_poll(dimmer, before, sensor->held);
    return before + (1 - when) * (regulator->tap->notches - before);
}

VECTORISED static void apply_law(Throttle throttle, const double *restrict load, size_t count,
                                 double *restrict slowdown)
{
    for (size_t i = 0; i < count; i++)
        slowdown[i] = throttle_slowdown(&throttle, load[i]);
}

/* The history's places are about to be replaced, so the readings can overwrite them. */
static void respond(Regulator *regulator, uint64_t first, double *loads, size_t count,
                    double *commands)
{
    const bool dims = regulator->controller->dims;
    for (size_t i = 0; (regulator->filters || regulator->late > 0) && i < count; i++) {
        loads[i] = read_sensor(regulator, loads[i]);
        if (dims)
            commands[i] = dim(regulator, &regulator->filter.state, first + i);
    }
    if (!dims)
        apply_law(regulator->controller->throttle, loads, count, commands);
}

/* How many of the next `steps` places in the ring come before it wraps round. */
static size_t before_wrap(const Regulator *regulator, size_t steps)
{
    return min_size(steps, regulator->lag - regulator->oldest);
}

void regulator_command(Regulator *regulator, uint64_t first, size_t steps, double *commands)
{
    if (regulator->lag == 0) {
        FilterState ahead;
        filter_peek(&regulator->filter, regulator->last_sensed, &ahead);
        commands[0] = dim(regulator, &ahead, first);
        return;
    }
    const size_t part = before_wrap(regulator, steps);
    respond(regulator, first, regulator->history + regulator->oldest, part, commands);
    if (part < steps)
        respond(regulator, first + part, regulator->history, steps - part, commands + part);
}

void regulator_foresee(const Regulator *regulator, double *known, double *share)
{
    *known = regulator->late * regulator->last_sensed;
    *share = 1 - regulator->late;
    if (!regulator->filters)
        return;
    FilterState ahead;
    const double reading = filter_peek(&regulator->filter, *known, &ahead);
    *share = filter_peek(&regulator->filter, *known + *share, &ahead) - reading;
    *known = reading;
}

void regulator_sense(Regulator *regulator, const double *loads, size_t steps)
{
    if (regulator->lag == 0) {
        read_sensor(regulator, loads[0]);
        return;
    }
    const size_t part = before_wrap(regulator, steps);
    memcpy(regulator->history + regulator->oldest, loads, part * sizeof *loads);
    regulator->oldest += part;
    if (regulator->oldest < regulator->lag)
        return;
    regulator->oldest = steps - part;
    memcpy(regulator->history, loads + part, regulator->oldest * sizeof *loads);
}
