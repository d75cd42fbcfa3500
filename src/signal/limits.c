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
    tracker->measures = no_measures();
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

double limit_bound(const LimitSettings *limits, size_t index)
{
    if (index < FIRST_RULE)
        return (double[]){limits->swing, limits->ramp, limits->band_rms}[index];
    return limits->rules[index - FIRST_RULE].max;
}

double limit_measure(const LimitMeasures *measures, size_t index)
{
    if (index < FIRST_RULE)
        return (double[]){measures->swing, measures->ramp, measures->band_rms}[index];
    return measures->rules[index - FIRST_RULE];
}

static Phrase band_title(const NumberList *band)
{
    if (band->count != 2)
        return (Phrase){""};
    return phrase_format(", %s to %s Hz", number_rounded(band->values[0], 3).text,
                         number_rounded(band->values[1], 3).text);
}

Phrase limit_title(const LimitSettings *limits, size_t index)
{
    static const char *const titles[] = {[RULE_SWING] = "Peak to peak in",
                                         [RULE_CHANGE] = "Change over",
                                         [RULE_LINE] = "Greatest line in",
                                         [RULE_LINE_SUM] = "Sum of lines in",
                                         [RULE_RMS] = "RMS in"};
    if (index == LIMIT_SWING)
        return phrase_format("Peak to peak in %s", format_brief(limits->window, "s").text);
    if (index == LIMIT_RAMP)
        return phrase_format("Ramp over %s", format_brief(limits->ramp_time, "s").text);
    if (index == LIMIT_BAND_RMS)
        return phrase_format("RMS%s", band_title(&limits->band).text);
    const RuleSettings *rule = &limits->rules[index - FIRST_RULE];
    return phrase_format("%s %s%s", titles[rule->measure], format_brief(rule->window, "s").text,
                         band_title(&rule->band).text);
}

LimitMeasures no_measures(void)
{
    LimitMeasures measures = {.swing = NAN, .ramp = NAN, .band_rms = NAN};
    for (size_t i = 0; i < MAX_RULES; i++)
        measures.rules[i] = NAN;
    return measures;
}

LimitSettings plain_limits_of(const RuleSettings *rule)
{
    return (LimitSettings){.window = rule->measure == RULE_SWING ? rule->window : INFINITY,
                           .ramp_time = rule->measure == RULE_CHANGE ? rule->window : INFINITY};
}

double plain_measure_of(const RuleSettings *rule, LimitMeasures plain)
{
    return rule->measure == RULE_SWING ? plain.swing : plain.ramp * rule->window;
}

double tightest_swing_limit(const LimitSettings *limits)
{
    double least = limits->swing;
    for (const RuleSettings *rule = limits->rules; rule < limits->rules + MAX_RULES; rule++)
        if (rule->measure == RULE_SWING)
            least = lesser(least, rule->max);
    return least;
}

double limits_met(const LimitSettings *limits, LimitMeasures measures)
{
    double met = 1;
    for (size_t i = 0; i < ALL_LIMITS; i++) {
        if (limit_measure(&measures, i) > limit_bound(limits, i))
            return 0;
        if (isfinite(limit_bound(limits, i)) && isnan(limit_measure(&measures, i)))
            met = NAN;
    }
    return met;
}

bool limits_are_set(const LimitSettings *limits)
{
    for (size_t i = 0; i < ALL_LIMITS; i++)
        if (isfinite(limit_bound(limits, i)))
            return true;
    return false;
}

double rules_longest_interval(const LimitSettings *limits)
{
    double longest = INFINITY;
    for (const RuleSettings *rule = limits->rules; rule < limits->rules + MAX_RULES; rule++) {
        if (rule_is_set(rule))
            longest = lesser(longest, rule->window);
        if (rule_is_set(rule) && rule->band.count == 2 && rule->band.values[1] > 0)
            longest = lesser(longest, 0.5 * (1 + NYQUIST_SLACK) / rule->band.values[1]);
    }
    return longest;
}

double limits_longest_interval(const LimitSettings *limits)
{
    const double for_band =
        limits->band.count == 2 ? 0.5 * (1 + NYQUIST_SLACK) / limits->band.values[1] : INFINITY;
    return lesser(lesser(for_band, rules_longest_interval(limits)),
                  lesser(limits->window, limits->ramp_time));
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

static bool check_band(const char *name, const NumberList *band, double interval, const char *finer,
                       Error *error)
{
    if (band->count != 2 || band->values[0] >= band->values[1])
        return REFUSE(error, "%s must be two rising frequencies, like [0.1 Hz, 2 Hz]", name);
    if (band->values[1] * interval > 0.5 * (1 + NYQUIST_SLACK))
        return REFUSE(error, "%s reaches %s, which takes a sample of power every %s; %s", name,
                      format_value(band->values[1], "Hz").text,
                      format_value(0.5 / band->values[1], "s").text, finer);
    return true;
}

static bool check_rule(const RuleSettings *rule, size_t number, double interval, double span,
                       const char *finer, Error *error)
{
    const Phrase band = phrase_format("limits.rule%zu.band", number);
    const Phrase window = phrase_format("limits.rule%zu.window", number);
    if ((rule_is_spectral(rule) || rule->band.count > 0) &&
        !check_band(band.text, &rule->band, interval, finer, error))
        return false;
    /* Under a Hann taper the first two bins hold what is left of the mean. */
    if (rule_is_spectral(rule) && rule->band.values[0] * rule->window < 2 * (1 - ROUNDING))
        return REFUSE(error, "%s (%s) resolves no line below %s; lengthen it, or start %s there",
                      window.text, format_value(rule->window, "s").text,
                      format_value(2 / rule->window, "Hz").text, band.text);
    return check_span(window.text, rule->window, interval, span, finer, error);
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
        !check_band("limits.band", band, interval, finer, error))
        return false;
    for (size_t i = 0; i < MAX_RULES; i++)
        if (rule_is_set(&limits->rules[i]) &&
            !check_rule(&limits->rules[i], i + 1, interval, span, finer, error))
            return false;
    return check_span("limits.window", limits->window, interval, span, finer, error) &&
           check_span("limits.ramp_time", limits->ramp_time, interval, span, finer, error);
}
