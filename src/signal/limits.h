/* The measures that grid operators limit, taken from evenly spaced samples of power as they come:

       swing = the greatest max P - min P within a window
       ramp  = the greatest |P(t) - P(t - ramp_time)| / ramp_time

   Further limits are rules, which rule_meters.h measures. */
#pragma once

#include "base/error.h"
#include "scenario/settings.h"
#include "text/words.h"

typedef struct {
    double swing, ramp;
    double band_rms; /* from the spectrum */
    double rules[MAX_RULES];
} LimitMeasures;

/* All limits in one numbering: these three, and then the rules. */
enum { LIMIT_SWING, LIMIT_RAMP, LIMIT_BAND_RMS, FIRST_RULE, ALL_LIMITS = FIRST_RULE + MAX_RULES };

/* INFINITY for a limit that is not set. */
double limit_bound(const LimitSettings *limits, size_t index);
double limit_measure(const LimitMeasures *measures, size_t index);

/* "Peak to peak in 5 s, 0.1 to 55 Hz" */
Phrase limit_title(const LimitSettings *limits, size_t index);

static inline const char *limit_unit(size_t index)
{
    return index == LIMIT_RAMP ? "W/s" : "W";
}

/* Every measure is NaN. */
LimitMeasures no_measures(void);

static inline bool rule_is_set(const RuleSettings *rule)
{
    return rule->max > 0 && isfinite(rule->max);
}

static inline bool rule_is_spectral(const RuleSettings *rule)
{
    return rule->measure != RULE_SWING && rule->measure != RULE_CHANGE;
}

/* A rule on the swing or the change is measured as limits.swing or limits.ramp is. */
LimitSettings plain_limits_of(const RuleSettings *rule);
double plain_measure_of(const RuleSettings *rule, LimitMeasures plain);

/* The least limit on a peak to peak; INFINITY if there is none. */
double tightest_swing_limit(const LimitSettings *limits);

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

bool limits_are_set(const LimitSettings *limits);

/* The longest interval between samples that can measure the rules; infinite with none. */
double rules_longest_interval(const LimitSettings *limits);

/* The longest interval between samples, and the shortest segment of a spectrum, that can measure
   the limits. They are infinite and 0 if any can. */
double limits_longest_interval(const LimitSettings *limits);
double limits_shortest_segment(const LimitSettings *limits);

/* Refuses limits that samples of that interval, over that span, cannot measure. `finer` says how
   to get a shorter interval. */
bool limits_check(const LimitSettings *limits, double interval, double span, const char *finer,
                  Error *error);
