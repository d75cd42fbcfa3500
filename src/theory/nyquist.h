/* Traces the Nyquist curve

       L(growth + i omega),    for rising omega

   in steps fine enough that it is nearly straight between them.

   The fleet's response is costly, and is computed at knots that lie a fraction of the way to the
   nearest pole apart, so no resonance can hide between two. The delay is cheap but may turn L
   quickly, so it is applied to an interpolant at as many points as it needs. */
#pragma once

#include "model/model.h"
#include "theory/loop.h"

typedef struct {
    double frequency; /* angular */
    double complex gain;
} NyquistPoint;

typedef struct {
    const Loop *loop;
    double growth;         /* the line's real part */
    NyquistPoint from, to; /* the present step */

    NyquistPoint knots[4]; /* undelayed; the step lies between the middle two */
    double clearance, stride;
    size_t knot_count, part, parts;

    /* The greatest LoopResponse.bound over the last whole band that holds a harmonic of every job.
     */
    double bound;
    double bound_so_far, band_end;
} NyquistPath;

/* Starts at growth + i frequency, or a little above. */
void nyquist_start(NyquistPath *path, const Loop *loop, double growth, double frequency);

/* Takes a step. Where |L| is below `negligible` the delay's turns are not followed. */
bool nyquist_step(NyquistPath *path, double negligible, const Context *context, Error *error);

/* Whether the step crosses the positive real axis, and roughly where. */
bool nyquist_crosses(const NyquistPath *path, NyquistPoint *crossing);

/* Solves part(L) = level near the present step, with the true L; NaN frequency if it finds no root.
 */
NyquistPoint nyquist_refine(const NyquistPath *path, double (*part)(double complex), double level);
