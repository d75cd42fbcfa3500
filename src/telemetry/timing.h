/* The period and the jitter of a cycle, from the times at which its iterations start. */
#pragma once

#include "telemetry/series.h"

typedef struct {
    double time;
    double number;  /* of iterations since the first of its stretch */
    size_t stretch; /* a pause, or a gap that cannot be counted across, starts another */
} IterationStart;

/* Whether one whole iteration lies between a start and the next, of the `count` that there are. */
static inline bool is_one_iteration(const IterationStart *starts, size_t count, size_t index)
{
    if (index + 1 >= count)
        return false;
    const IterationStart *at = &starts[index];
    return at[1].stretch == at->stretch && at[1].number == at->number + 1;
}

/* The same, with one on each side too. The rise next to a pause may be another stage's. */
static inline bool is_inner_iteration(const IterationStart *starts, size_t count, size_t index)
{
    return index > 0 && is_one_iteration(starts, count, index - 1) &&
           is_one_iteration(starts, count, index) && is_one_iteration(starts, count, index + 1);
}

typedef struct {
    const IterationStart *starts;
    size_t start_count;
    double resolution; /* of the meter */
    double period, jitter;
} IterationTiming;

/* Sets the period and the jitter, if there are iterations enough; if not, it leaves them. */
void time_iterations(IterationTiming *timing);
