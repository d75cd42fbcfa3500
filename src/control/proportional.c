#include "control/proportional.h"

double proportional_peek(const Throttle *throttle, const LawState *state, double reading)
{
    (void)state;
    return proportional_slowdown(throttle, reading);
}

VECTORISED void proportional_step(const Throttle *restrict throttle, LawState *state, Steps steps,
                                  Readings readings, double *restrict commands)
{
    for (size_t i = 0; i < steps.count; i++)
        commands[i] = proportional_peek(throttle, state, readings.mean[i]);
}

typedef struct {
    const Throttle *throttle;
    ScalarFunction *load_at;
    void *context;
} SteadyLoop;

/* The slowdown that the law returns, less the one that it is given. */
static double excess_slowdown(double slowdown, void *context)
{
    const SteadyLoop *loop = context;
    return proportional_peek(loop->throttle, NULL, loop->load_at(slowdown, loop->context)) -
           slowdown;
}

/* There can be three roots, so this walks up from 0 to the first. The last try is the limit, where
   the excess cannot be positive. */
double proportional_steady_command(const Throttle *throttle, ScalarFunction *load_at, void *context)
{
    enum { TRIES = 128 };
    SteadyLoop loop = {.throttle = throttle, .load_at = load_at, .context = context};
    const double limit = throttle->max_slowdown;
    int tried = 0;
    while (tried < TRIES && excess_slowdown(limit * tried / TRIES, &loop) > 0)
        tried++;
    if (tried == 0)
        return 0;
    return solve_root(excess_slowdown, &loop, limit * (tried - 1) / TRIES, limit * tried / TRIES);
}
