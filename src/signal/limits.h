/* The measures that grid operators limit, taken from evenly spaced samples of power as they come:

       swing = the greatest max P - min P within a window
       ramp  = the greatest |P(t) - P(t - ramp_time)| / ramp_time */
#pragma once

#include "base/error.h"
#include "scenario/settings.h"

typedef struct {
    double swing, ramp;
    double band_rms; /* from the spectrum */
} LimitMeasures;

typedef struct LimitTracker LimitTracker;

/* NULL if memory is short. */
LimitTracker *limit_tracker_new(const LimitSettings *limits, double interval);
void limit_tracker_free(LimitTracker *tracker);

/* A NaN is a gap, which no window or ramp spans. */
void limit_tracker_add(LimitTracker *tracker, double sample);

/* The swing and the ramp, in the unit of the samples; NaN for what was not, or could not be,
   measured. */
LimitMeasures limit_tracker_read(const LimitTracker *tracker);

/* 1 if every limit that is set is kept, 0 if one is broken, and NaN if one is unmeasured. */
double limits_met(const LimitSettings *limits, LimitMeasures measures);

static inline bool limits_are_set(const LimitSettings *limits)
{
    return isfinite(limits->swing) || isfinite(limits->ramp) || isfinite(limits->band_rms);
}

/* The longest interval between samples, and the shortest segment of a spectrum, that can measure
   the limits. They are infinite and 0 if any can. */
double limits_longest_interval(const LimitSettings *limits);
double limits_shortest_segment(const LimitSettings *limits);

/* Refuses limits that samples of that interval, over that span, cannot measure. `finer` says how
   to get a shorter interval. */
bool limits_check(const LimitSettings *limits, double interval, double span, const char *finer,
                  Error *error);
