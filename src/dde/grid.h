/* What the grid method costs, for choosing it and for estimates. */
#pragma once

#include "base/common.h"

/* Whether blocks keep schedules, given how many windows a period has. */
bool grid_windows_are_short(double windows_a_period);

double grid_bytes(double jobs, double groups, double lag);
