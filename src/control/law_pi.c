/* A proportional and integral cap. With e = (y - cap) / A,

       h = K e + I,    dI/dt = K e / integral_time

   h stays within 0 and max_slowdown, and changes no faster than the rate limit. Against windup, I
   stays within the same range, and within what h can move in one integral time. Stopping I whenever
   h is limited would let a ripple move the mean off the cap. */
#include "control/proportional.h"

enum { RATE_LIMIT };
enum { INTEGRAL, STEP_LENGTH /* of the last step; 0 before the first */ };

static void pi_init(Throttle *throttle, const Settings *settings, const Plant *plant)
{
    cap_law.init(throttle, settings, plant);
    throttle->integral_rate = 1 / settings->throttle.integral_time;
    throttle->parameters[RATE_LIMIT] = settings->throttle.rate_limit;
}

/* The integral rests only where the load is at the cap, as it would under an unbounded gain. */
static double pi_steady_command(const Throttle *throttle, ScalarFunction *load_at, void *context)
{
    Throttle stiff = *throttle;
    stiff.gain = throttle->gain > 0 ? 1e12 : 0;
    return proportional_steady_command(&stiff, load_at, context);
}

/* The integral is taken at the middle of the step, which makes the law second order. */
static double pi_peek(const Throttle *throttle, const LawState *state, double reading)
{
    const double length = state->memory[STEP_LENGTH];
    if (length == 0)
        return state->command;
    const double proportional = throttle->gain * (reading - throttle->setpoint);
    const double wanted =
        proportional * (1 + throttle->integral_rate * length / 2) + state->memory[INTEGRAL];
    const double reach = throttle->parameters[RATE_LIMIT] * length;
    return clamp(clamp(wanted, state->command - reach, state->command + reach), 0,
                 throttle->max_slowdown);
}

static void pi_step(const Throttle *throttle, LawState *state, Steps steps, Readings readings,
                    double *commands)
{
    const double rate = throttle->gain * throttle->integral_rate;
    const double lead = throttle->parameters[RATE_LIMIT] / throttle->integral_rate;
    if (state->memory[STEP_LENGTH] == 0)
        state->memory[INTEGRAL] = state->command;
    state->memory[STEP_LENGTH] = steps.length;
    for (size_t i = 0; i < steps.count; i++) {
        const double command = commands[i] = pi_peek(throttle, state, readings.mean[i]);
        const double left = steps.run_end - (double)(steps.first + i) * steps.length;
        if (left <= 0)
            continue;
        const double integral =
            state->memory[INTEGRAL] +
            rate * lesser(steps.length, left) * (readings.mean[i] - throttle->setpoint);
        state->command = command;
        state->memory[INTEGRAL] =
            clamp(clamp(integral, command - lead, command + lead), 0, throttle->max_slowdown);
    }
}

const Law pi_law = {
    .covered_by = COVERED_BY_AVERAGED | COVERED_BY_ONSET,
    .needs_cap = true,
    .init = pi_init,
    .steady_command = pi_steady_command,
    .step = pi_step,
    .peek = pi_peek,
};
