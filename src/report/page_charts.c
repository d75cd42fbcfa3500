#include "report/page_charts.h"

#include "report/chart.h"
#include "report/html.h"
#include "signal/line_tracker.h"

enum { PERIODS_SHOWN = 12, PERIODS_A_WINDOW = 32, HARMONICS_SHOWN = 6 };

typedef struct {
    size_t first, count;
    double least, most;
} PowerStretch;

/* Stretches overlap by three quarters, so that no swing falls between two. */
static PowerStretch widest_stretch(const ReportRun *shown)
{
    const double wanted =
        PERIODS_SHOWN * report_run_settings(shown)->fleet.period / shown->interval;
    const size_t count = (size_t)lesser(greater(wanted, 32), (double)shown->count);
    PowerStretch widest = {.least = INFINITY, .most = -INFINITY};
    for (size_t start = 0; start < shown->count; start += count / 4 + 1) {
        PowerStretch own = {min_size(start, shown->count - count), count, INFINITY, -INFINITY};
        for (size_t i = own.first; i < own.first + count; i++) {
            own.least = lesser(own.least, shown->watts[i]);
            own.most = greater(own.most, shown->watts[i]);
        }
        if (own.most - own.least > widest.most - widest.least)
            widest = own;
    }
    return widest;
}

void write_power_chart(FILE *page, const ReportRuns *runs, size_t index, const char *lead)
{
    const ReportRun *shown = &runs->items[index];
    const PowerStretch stretch = widest_stretch(shown);
    const Phrase caption = phrase_format(
        "%s: the %s in which power varies most, by %s. Seed %lld, from a %s start; means over %s.",
        lead, format_brief((double)stretch.count * shown->interval, "s").text,
        format_brief(stretch.most - stretch.least, "W").text, (long long)runs->choice.seed,
        runs->choice.is_aligned ? "common" : "random", format_duration(shown->interval).text);
    Chart chart = {.watts = shown->watts + stretch.first,
                   .count = stretch.count,
                   .first_x = shown->start + ((double)stretch.first + 0.5) * shown->interval,
                   .step = shown->interval,
                   .x_title = "time (s)",
                   .y_title = "power from the grid (MW)",
                   .least = INFINITY,
                   .most = -INFINITY,
                   .limit = shown->cap,
                   .limit_name = "cap",
                   .caption = caption.text};
    for (const ReportRun *other = runs->items; other < runs->items + REPORT_RUNS; other++) {
        if (!other->run.study)
            continue;
        const PowerStretch own = widest_stretch(other);
        const double cap = isfinite(other->cap) ? other->cap : own.most;
        chart.least = lesser(chart.least, lesser(own.least, cap));
        chart.most = greater(chart.most, greater(own.most, cap));
    }
    write_chart(page, &chart);
}

static bool write_line_chart(FILE *page, const ReportRun *shown, const RuleSettings *rule)
{
    LineTracker *tracker = line_tracker_new(rule->window, rule->band.values, shown->interval, true);
    if (!tracker)
        return false;
    for (size_t i = 0; i < shown->count; i++)
        line_tracker_add(tracker, shown->watts[i]);
    const LineMeasures lines = line_tracker_read(tracker);
    size_t peak = 0;
    for (size_t k = 0; k < lines.count; k++)
        peak = lines.lines[k] > lines.lines[peak] ? k : peak;
    const Phrase caption = phrase_format(
        "The greatest amplitude, zero to peak, in any window of %s of that run. The highest is %s, "
        "near %s.",
        format_brief(rule->window, "s").text, format_brief(lines.line, "W").text,
        format_brief(lines.first_frequency + (double)peak * lines.frequency_step, "Hz").text);
    if (isnan(lines.line))
        html_element(page, "p", "The run is too short for a spectrum.");
    else
        write_chart(page, &(Chart){.watts = lines.lines,
                                   .count = lines.count,
                                   .first_x = lines.first_frequency,
                                   .step = lines.frequency_step,
                                   .x_title = "frequency (Hz)",
                                   .y_title = "amplitude (MW)",
                                   .limit = rule->max,
                                   .limit_name = "limit",
                                   .caption = caption.text});
    line_tracker_free(tracker);
    return true;
}

bool write_line_charts(FILE *page, const ReportRun *shown)
{
    const Settings *settings = report_run_settings(shown);
    bool has_rule = false;
    for (size_t i = 0; i < MAX_RULES; i++) {
        const RuleSettings *rule = &settings->limits.rules[i];
        if (!rule_is_set(rule) || rule->measure != RULE_LINE)
            continue;
        has_rule = true;
        if (!write_line_chart(page, shown, rule))
            return false;
    }
    if (has_rule)
        return true;
    html_element(page, "p", "No limit is set on single lines.");
    const double period = settings->fleet.period, window = PERIODS_A_WINDOW * period;
    const RuleSettings usual = {
        .max = INFINITY, .window = window, .band = {2, {2 / window, HARMONICS_SHOWN / period}}};
    return write_line_chart(page, shown, &usual);
}
