/* The table of laws, and the throttle that some settings make of one. */
#pragma once

#include "control/law.h"

#include <complex.h>

extern const Law *const throttle_laws[LAW_COUNT];

static inline const Law *law_of(const Settings *settings)
{
    return throttle_laws[settings->throttle.law];
}

Throttle throttle_for(const Settings *settings, const Plant *plant);

/* What an integral makes of the gain, for a reading e^(lambda t). */
static inline double complex integral_response(double integral_rate, double complex lambda)
{
    return integral_rate > 0 ? 1 + integral_rate / lambda : 1;
}

/* The slowdown of one priority under a steady command. */
double throttle_steady_slowdown(const Throttle *throttle, double command, unsigned priority);

/* Whether a run's mean slowdown is this throttle's limit. More than that is a parent's doing. */
static inline bool throttle_sits_at_limit(const Throttle *throttle, double slowdown)
{
    return slowdown != 0 && fabs(fabs(slowdown) / throttle->max_slowdown - 1) < 0.01;
}
