/* The spectral lines of a signal, in a window that moves on by a quarter of its length. With a_k
   the amplitude in bin k under a Hann taper, each measure is the greatest in any window:

       line     = the greatest (a_k + a_(k+1)) / 2 in the band, over 3/4
       line sum = the sum of a_k over the band, over 2
       rms      = the root of the sum of a_k^2 over the band, over 3

   The divisors undo the taper for a sine on a bin. Between two bins a line reads up to 13% high,
   and the sum 6%; neither reads low. */
#pragma once

#include "base/common.h"

typedef struct LineTracker LineTracker;

typedef struct {
    double line, line_sum, rms; /* NaN until a window is whole */

    /* The greatest line of each pair of bins in the band. It lasts as long as the tracker. */
    const double *lines;
    size_t count;
    double first_frequency, frequency_step;
} LineMeasures;

/* If each sample `is_mean` over its interval, what that takes off each line is put back. NULL if
   memory is short. */
LineTracker *line_tracker_new(double window, const double *band, double interval, bool is_mean);
void line_tracker_free(LineTracker *tracker);

/* A NaN is a gap, which no window spans. */
void line_tracker_add(LineTracker *tracker, double sample);

LineMeasures line_tracker_read(const LineTracker *tracker);
