/* Takes the measure of each rule from evenly spaced samples of power, as they come. */
#pragma once

#include "signal/band_filter.h"
#include "signal/limits.h"
#include "signal/line_tracker.h"

typedef struct {
    size_t rule;
    BandFilter filter;     /* passes everything if the rule has no band */
    double origin;         /* the first sample, at which the filter is at rest; NaN before it */
    LimitTracker *changes; /* one of these two is NULL */
    LineTracker *lines;
} RuleMeter;

typedef struct {
    const LimitSettings *limits;
    double interval;
    RuleMeter meters[MAX_RULES];
    size_t count;
} RuleMeters;

/* `is_mean` is as for a line tracker. False if memory is short; free the meters either way. */
bool rule_meters_init(RuleMeters *all, const LimitSettings *limits, double interval, bool is_mean);
void rule_meters_free(RuleMeters *all);

/* A sample that is not measured only settles the filters. A NaN is a gap. */
void rule_meters_add(RuleMeters *all, double sample, bool is_measured);

/* Sets the measure of each rule that is in use, to `unit` times that of the samples. */
void rule_meters_read(const RuleMeters *all, double unit, LimitMeasures *measures);
