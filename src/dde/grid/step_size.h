/* The step and the window that the grid takes for a point, and the limits on them. */
#pragma once

#include "model/point.h"

/* The largest step within the bound that suits every controller. */
double grid_step(const Point *point, double bound);

/* With one step more than enough, the end of a run lies inside a window. */
static inline double grid_run_steps(double duration, double step)
{
    return floor(duration / step) + 2;
}

/* The steps in a full window. */
size_t window_steps(double delay, double step, double period);

/* In a short window few jobs have an event, so queues find them faster than a scan does. */
static inline bool windows_are_short(double windows_a_period)
{
    return windows_a_period > 14;
}

/* Refuses a step at which the grid's integers would overflow. */
bool grid_check_step(const Point *point, double step, Error *error);
