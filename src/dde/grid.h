/* What the grid method costs, for choosing it and for estimates. */
#pragma once

#include "base/common.h"

/* Whether jobs wait in calendars, given how many windows a period has. */
bool grid_uses_calendar(double windows_a_period);

double grid_bytes(double jobs, double groups, double lag);
