#include "dde/past.h"

#include "base/array.h"

bool past_append(Past *past, Stretch stretch)
{
    if (!array_reserve(&past->stretches, &past->room, past->count + 1, sizeof stretch))
        return false;
    past->stretches[past->count++] = stretch;
    return true;
}

void past_free(Past *past)
{
    free(past->stretches);
    *past = (Past){0};
}

double past_mean(const Past *past, double from, double until, size_t *cursor)
{
    const Stretch *stretch = past->stretches + *cursor, *last = past->stretches + past->count - 1;
    while (stretch < last && stretch->until <= from)
        stretch++;
    /* Summed as changes from the first load, so that a steady past comes back exactly. */
    double mean = stretch->load;
    for (; stretch < last && stretch->until < until; stretch++)
        mean += (stretch[1].load - stretch->load) * (until - stretch->until) / (until - from);
    *cursor = (size_t)(stretch - past->stretches);
    return mean;
}
