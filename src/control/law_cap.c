/* The law of a proportional power cap:

       h = K (y - cap) / A,    kept within 0 and max_slowdown

   With a throttle.band, K is such that h reaches its limit at that much over the cap. */
#include "control/proportional.h"

/* A sweep may include a cap of none, which is one that no load reaches. */
#define UNREACHABLE_LOAD 1e100

static void cap_init(Throttle *throttle, const Settings *settings, const Plant *plant)
{
    const ThrottleSettings *given = &settings->throttle;
    throttle->setpoint = lesser((given->cap - plant->base_power) / plant->swing, UNREACHABLE_LOAD);
    if (isfinite(given->band))
        throttle->gain = given->max_slowdown * plant->swing / given->band;
}

const Law cap_law = {
    .covered_by = COVERED_BY_EXACT | COVERED_BY_AVERAGED | COVERED_BY_ONSET,
    .needs_cap = true,
    .init = cap_init,
    .steady_command = proportional_steady_command,
    .step = proportional_step,
    .peek = proportional_peek,
};
