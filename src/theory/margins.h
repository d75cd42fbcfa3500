/* How far a linearised loop is from instability. */
#pragma once

#include "theory/nyquist.h"

typedef struct {
    double gain;        /* the least K with K L = 1 on the axis, or the ceiling if that is less */
    double frequency;   /* angular; 0 for a static runaway, INFINITY for the direct loop, NaN at the
                           ceiling */
    double extra_delay; /* the least that makes the loop unstable at `present_gain`; 0 if it is */
} Margins;

/* Whether, at this gain, the aliases that a poll adds to L are large enough to matter. */
bool aliases_matter(const Loop *loop, double gain);

/* Looks no further than a gain of `ceiling`. A `present_gain` of 0 skips the delay margin. */
bool find_margins(const Loop *loop, double max_gain, double present_gain, const Context *context,
                  Margins *margins, Error *error);
