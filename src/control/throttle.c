#include "control/throttle.h"

#define LAW_ADDRESS(CONSTANT, name) [CONSTANT] = &name##_law,
const Law *const throttle_laws[LAW_COUNT] = {THROTTLE_LAWS(LAW_ADDRESS)};

Throttle throttle_for(const Settings *settings, const Plant *plant)
{
    Throttle throttle = {
        .law = law_of(settings),
        .gain = settings->throttle.gain,
        .max_slowdown = settings->throttle.max_slowdown,
        .max_command = settings->throttle.max_slowdown,
        .priorities = plant->priorities,
    };
    throttle.law->init(&throttle, settings, plant);
    return throttle;
}

double throttle_steady_slowdown(const Throttle *throttle, double command, unsigned priority)
{
    double slowdown = command;
    if (throttle->law->slowdowns)
        throttle->law->slowdowns(throttle, (Steps){.count = 1}, &command, priority, &slowdown);
    return slowdown;
}
