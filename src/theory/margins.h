/* How far a linearised loop is from instability, by Nyquist's criterion:

       critical gain = the least 1 / L(i omega) where L is real and positive
       delay margin  = the least arg(L) / omega where |K L| = 1 */
#pragma once

#include "theory/nyquist.h"

typedef struct {
    double gain;        /* the critical gain, or `max_gain` if that is less */
    double frequency;   /* angular; 0 for a runaway, INFINITY for the direct loop, NaN for none */
    double extra_delay; /* the least that makes the loop unstable at `present_gain`; 0 if it is */
} Margins;

/* Whether, at this gain, the aliases that a poll adds to L are large enough to matter. */
bool aliases_matter(const Loop *loop, double gain);

/* Looks no further than `max_gain`. A `present_gain` of 0 skips the delay margin. */
bool find_margins(const Loop *loop, double max_gain, double present_gain, const Context *context,
                  Margins *margins, Error *error);
