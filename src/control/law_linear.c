/* The paper's law, which boosts as often as it slows:

       h = K (y - mean power with no throttle) / A,    kept within +-max_slowdown */
#include "control/proportional.h"

static void linear_init(Throttle *throttle, const Settings *settings, const Plant *plant)
{
    throttle->setpoint = plant->unthrottled_load;
    throttle->min_slowdown = -settings->throttle.max_slowdown;
}

const Law linear_law = {
    .covered_by = COVERED_BY_EXACT | COVERED_BY_AVERAGED | COVERED_BY_ONSET | COVERED_BY_OA,
    .init = linear_init,
    .steady_command = proportional_steady_command,
    .step = proportional_step,
    .peek = proportional_peek,
};
