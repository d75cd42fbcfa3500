#include "signal/limits.h"

#include "signal/sliding_max.h"
#include "text/units.h"

#define MAX_WINDOW_SAMPLES 1e8
#define ROUNDING 1e-9
#define NYQUIST_SLACK 1e-4 /* a log's own interval is known no better */

struct LimitTracker {
    size_t seen; /* since the last gap */
    size_t window;
    SlidingMax high, low;
    double ramp_time, ramp_steps;
    double *recent;
    size_t recent_capacity;
    LimitMeasures measures;
};

LimitTracker *limit_tracker_new(const LimitSettings *limits, double interval)
{
    LimitTracker *tracker = calloc(1, sizeof *tracker);
    if (!tracker)
        return NULL;
    tracker->measures = (LimitMeasures){.swing = NAN, .ramp = NAN, .band_rms = NAN};
    if (isfinite(limits->window))
        tracker->window = (size_t)(limits->window / interval + ROUNDING) + 1;
    if (isfinite(limits->ramp_time)) {
        tracker->ramp_time = limits->ramp_time;
        tracker->ramp_steps = limits->ramp_time / interval;
    }

    tracker->recent_capacity = (size_t)tracker->ramp_steps + 2;
    tracker->recent = calloc(tracker->recent_capacity, sizeof *tracker->recent);
    if (sliding_max_init(&tracker->high, tracker->window) &&
        sliding_max_init(&tracker->low, tracker->window) && tracker->recent)
        return tracker;
    limit_tracker_free(tracker);
    return NULL;
}

void limit_tracker_free(LimitTracker *tracker)
{
    if (!tracker)
        return;
    free(tracker->high.ring);
    free(tracker->low.ring);
    free(tracker->recent);
    free(tracker);
}

static double sample_back(const LimitTracker *tracker, size_t steps)
{
    return tracker
        ->recent[(tracker->seen + tracker->recent_capacity - steps) % tracker->recent_capacity];
}

void limit_tracker_add(LimitTracker *tracker, double sample)
{
    if (isnan(sample)) {
        tracker->seen = 0;
        sliding_max_clear(&tracker->high);
        sliding_max_clear(&tracker->low);
        return;
    }
    LimitMeasures *measures = &tracker->measures;
    if (tracker->window > 0)
        measures->swing = fmax(measures->swing, sliding_max_add(&tracker->high, sample) +
                                                    sliding_max_add(&tracker->low, -sample));
    tracker->recent[tracker->seen % tracker->recent_capacity] = sample;
    if (tracker->ramp_time > 0 && (double)tracker->seen >= tracker->ramp_steps) {
        const size_t whole = (size_t)tracker->ramp_steps;
        const double part = tracker->ramp_steps - (double)whole;
        const double then =
            (1 - part) * sample_back(tracker, whole) + part * sample_back(tracker, whole + 1);
        measures->ramp = fmax(measures->ramp, fabs(sample - then) / tracker->ramp_time);
    }
    tracker->seen++;
}

LimitMeasures limit_tracker_read(const LimitTracker *tracker)
{
    return tracker->measures;
}

double limits_met(const LimitSettings *limits, LimitMeasures measures)
{
    const double pairs[][2] = {{limits->swing, measures.swing},
                               {limits->ramp, measures.ramp},
                               {limits->band_rms, measures.band_rms}};
    double met = 1;
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        if (pairs[i][1] > pairs[i][0])
            return 0;
        if (isfinite(pairs[i][0]) && isnan(pairs[i][1]))
            met = NAN;
    }
    return met;
}

double limits_longest_interval(const LimitSettings *limits)
{
    const double for_band =
        limits->band.count == 2 ? 0.5 * (1 + NYQUIST_SLACK) / limits->band.values[1] : INFINITY;
    return lesser(for_band, lesser(limits->window, limits->ramp_time));
}

/* A Hann window smears a line over two bins each way. */
double limits_shortest_segment(const LimitSettings *limits)
{
    const NumberList *band = &limits->band;
    if (band->count != 2 || band->values[1] <= 0)
        return 0;
    return 2 / (band->values[0] > 0 ? band->values[0] : band->values[1]);
}

static bool check_span(const char *name, double time, double interval, double span,
                       const char *finer, Error *error)
{
    if (isinf(time))
        return true;
    if (time < interval * (1 - ROUNDING))
        return REFUSE(error, "%s (%s) is shorter than the %s between samples of power; %s", name,
                      format_value(time, "s").text, format_value(interval, "s").text, finer);
    if (time + 2 * interval > span)
        return REFUSE(error, "%s (%s) does not fit in the %s that are measured", name,
                      format_value(time, "s").text, format_value(span, "s").text);
    if (time / interval > MAX_WINDOW_SAMPLES)
        return REFUSE(error, "%s spans over %g samples of power", name, MAX_WINDOW_SAMPLES);
    return true;
}

bool limits_check(const LimitSettings *limits, double interval, double span, const char *finer,
                  Error *error)
{
    const NumberList *band = &limits->band;
    if (isfinite(limits->swing) && isinf(limits->window))
        return REFUSE(error, "limits.swing needs a limits.window");
    if (isfinite(limits->ramp) && isinf(limits->ramp_time))
        return REFUSE(error, "limits.ramp needs a limits.ramp_time");
    if ((isfinite(limits->band_rms) || band->count > 0) &&
        (band->count != 2 || band->values[0] >= band->values[1]))
        return REFUSE(error, "limits.band must be two rising frequencies, like [0.1 Hz, 2 Hz]");
    if (band->count > 0 && band->values[1] * interval > 0.5 * (1 + NYQUIST_SLACK))
        return REFUSE(error, "limits.band reaches %s, which takes a sample of power every %s; %s",
                      format_value(band->values[1], "Hz").text,
                      format_value(0.5 / band->values[1], "s").text, finer);
    return check_span("limits.window", limits->window, interval, span, finer, error) &&
           check_span("limits.ramp_time", limits->ramp_time, interval, span, finer, error);
}
