/* The errors of clocks that take their time from one grandmaster, down a tree of h links:

       variance = h (timestamp_noise^2 / averaging + asymmetry^2 / 4)
                  + (drift sync_interval)^2 / 3 + chip_noise^2 */
#pragma once

#include "scenario/settings.h"

/* The settings, with the preset's value for each that is auto. */
ClockSettings clock_resolved(const ClockSettings *given);

/* One draw of the network and the moment, for resolved settings. */
void clock_errors(const ClockSettings *clock, uint64_t seed, uint64_t draw, double *errors,
                  size_t nodes);
