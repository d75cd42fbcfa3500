/* Where in a series to look for its cycle: in the whole, then without its idle stretches, then in
   its parts. */
#pragma once

#include "telemetry/cycle.h"

/* False if memory is short. The caller frees `starts`. */
bool find_cycle(const Series *series, PeriodRange range, Cycle *cycle);
