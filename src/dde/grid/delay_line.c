#include "dde/grid/delay_line.h"

/* A delay this near to a whole number of steps is one. */
#define LAG_ROUNDING 1e-9

double whole_lag(double delay, double step)
{
    return floor(delay / step * (1 + ROUNDING_ERROR) + LAG_ROUNDING);
}

bool delay_line_init(DelayLine *line, const History *history, double delay, double step,
                     double steps)
{
    const double lag = whole_lag(delay, step), fraction = delay / step - lag;
    const bool is_whole = lag > 0 && fraction < 2 * LAG_ROUNDING + 2 * ROUNDING_ERROR * lag;
    *line = (DelayLine){.lag = (size_t)lesser(lag, steps), .fraction = is_whole ? 0 : fraction};
    line->loads = malloc((line->lag + 1) * sizeof *line->loads);
    if (!line->loads)
        return false;
    const double first = line->fraction * step - delay;
    size_t cursor = 0;
    line->previous = history_mean(history, -delay, first, &cursor);
    for (size_t i = 0; i < line->lag; i++) {
        const double from = (double)i * step + first;
        line->loads[i] = history_mean(history, from, from + step, &cursor);
    }
    return true;
}

void delay_line_read(DelayLine *line, size_t count, double *delayed)
{
    assert(count <= line->lag);
    const size_t before_wrap = min_size(count, line->lag - line->oldest);
    memcpy(delayed, line->loads + line->oldest, before_wrap * sizeof *delayed);
    memcpy(delayed + before_wrap, line->loads, (count - before_wrap) * sizeof *delayed);
    if (line->fraction > 0)
        for (size_t i = 0; i < count; i++)
            delayed[i] = delay_line_blend(line, delayed[i]);
}

void delay_line_write(DelayLine *line, size_t count, const double *loads)
{
    const size_t before_wrap = min_size(count, line->lag - line->oldest);
    memcpy(line->loads + line->oldest, loads, before_wrap * sizeof *loads);
    line->oldest += before_wrap;
    if (line->oldest < line->lag)
        return;
    line->oldest = count - before_wrap;
    memcpy(line->loads, loads + before_wrap, line->oldest * sizeof *loads);
}
