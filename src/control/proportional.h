/* What the laws h = K (y - setpoint), kept within their limits, have in common. */
#pragma once

#include "control/law.h"
#include "control/response.h"

static inline double proportional_slowdown(const Throttle *throttle, double reading)
{
    return proportional_response(throttle->gain, throttle->setpoint, throttle->min_slowdown,
                                 throttle->max_slowdown, reading);
}

double proportional_steady_command(const Throttle *throttle, ScalarFunction *load_at,
                                   void *context);
void proportional_step(const Throttle *throttle, LawState *state, Steps steps, Readings readings,
                       double *commands);
double proportional_peek(const Throttle *throttle, const LawState *state, double reading);
