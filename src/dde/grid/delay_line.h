/* The dead time on the grid. With tau = (lag + fraction) steps, and u_k the mean load over step k,

       delayed u_k = (1 - fraction) u_(k - lag) + fraction u_(k - lag - 1)

   which is exact if the step divides the delay, and otherwise second order. */
#pragma once

#include "dde/grid/ticks.h"
#include "dde/history.h"

typedef struct {
    size_t lag;
    double fraction;
    double *loads; /* a ring of the last `lag` steps */
    size_t oldest;
    double previous; /* the load that left the ring last */
} DelayLine;

/* The whole steps in a delay, forgiving rounding. */
double whole_lag(double delay, double step);

/* For a run of that many steps. The caller frees `loads`. False if memory is short. */
bool delay_line_init(DelayLine *line, const History *history, double delay, double step,
                     double steps);

/* Takes the load of `lag` steps ago, and returns the delayed one. */
static inline double delay_line_blend(DelayLine *line, double load)
{
    const double delayed = delayed_load(load, line->previous, line->fraction);
    line->previous = load;
    return delayed;
}

/* The delayed loads of the next steps, at most `lag` of them. Their own are then to be written. */
void delay_line_read(DelayLine *line, size_t count, double *delayed);
void delay_line_write(DelayLine *line, size_t count, const double *loads);
