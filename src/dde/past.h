/* The load before time 0, which the throttle senses for the first delay of a run. In a continuation
   it is the end of the run before; otherwise it is steady. */
#pragma once

#include "base/common.h"

typedef struct {
    double until, load;
} Stretch;

typedef struct {
    Stretch *stretches; /* in order; the first reaches back for ever */
    size_t count, room;
} Past;

/* False if memory is short. */
bool past_append(Past *past, Stretch stretch);
void past_free(Past *past);

/* The mean load from `from` to `until`, at most 0. `cursor` starts at 0, and the spans move on. */
double past_mean(const Past *past, double from, double until, size_t *cursor);
