#include "report/assessment_page.h"

#include "report/assessment_words.h"
#include "report/html.h"
#include "report/page_charts.h"
#include "report/page_inputs.h"
#include "store/output_file.h"

enum { MOST_GROUPS = 20 };

static void write_sentence(FILE *page, Phrase sentence)
{
    html_text(page, sentence.text);
    fputc('\n', page);
}

static void write_limits_verdict(FILE *page, const Classification *now)
{
    const LimitSettings *limits = &trial_settings(&now->trial)->limits;
    if (!limits_are_set(limits)) {
        fputs("<b>No limits were set,</b> so none was checked.\n", page);
    } else if (now->trial.limits_met) {
        fprintf(page,
                "<b>The limits are met</b> in every run; the nearest is at %.0f%% of its limit.\n",
                floor(100 * limit_ratio(trial_worst_measures(&now->trial), limits)));
    } else {
        fputs("<b class=\"broken\">The limits are not met.</b> At worst, ", page);
        html_text(page, describe_broken_limits(trial_worst_measures(&now->trial), limits).text);
        fprintf(page, ". Independent jobs would %s.\n",
                limit_ratio(now->by_chance.measures, limits) > 1 ? "not meet them either"
                                                                 : "meet them");
    }
}

static void write_verdict(FILE *page, const Assessment *assessment)
{
    const Classification *now = &assessment->classification;
    const Trial *trial = &now->trial;
    const RunMetrics *metrics = trial_metrics(trial);
    fprintf(page,
            "<h2>Verdict</h2>\n<p>The site's %zu jobs and any other load draw %s on average, "
            "and %s at the peak.\n",
            trial->tree.fleet.count, format_brief(metrics->power_mean, "W").text,
            format_brief(metrics->power_peak, "W").text);
    write_limits_verdict(page, now);
    fprintf(page, "The verdict on the jobs is <b>%s</b>.\n", verdict_names[trial->verdict]);
    write_sentence(page, describe_verdict(trial));
    if (now->is_marginal)
        write_sentence(page, phrase_format("That is marginal: it is '%s' with %s.",
                                           verdict_names[now->other_verdict],
                                           describe_changes(&now->other_changes).text));
    fprintf(page, "Power swings by %s RMS, and would by %s with no throttle.\n",
            format_brief(metrics->power_std, "W").text,
            format_brief(now->by_chance.power_std, "W").text);
    if (!trial->metrics[RUN_RANDOM].settled || !trial->metrics[RUN_ALIGNED].settled)
        fputs("The jobs' order was still drifting, so longer runs would be surer.\n", page);
    if (assessment->remedies.count > 0)
        fprintf(page, "The cheapest remedy in software is: %s.\n",
                assessment->remedies.found->name.text);
    else if (assessment->remedies.are_needed)
        fputs("No remedy in software was found.\n", page);
    if (assessment->storage.was_sought)
        write_sentence(page, describe_storage(&assessment->storage, trial));
    if (assessment->varied.key_count > 0) {
        Changes worst = varied_changes(&assessment->varied, assessment->varied.worst);
        write_sentence(page,
                       phrase_format("This is the worst of %zu cases: %s.",
                                     assessment->varied.points, describe_changes(&worst).text));
        changes_free(&worst);
    }
    fputs("</p>\n", page);
}

/* The mark is for a page that is printed with no colour. */
static void write_cell(FILE *page, double value, const char *unit, double limit)
{
    const bool is_broken = value > limit;
    fprintf(page, "<td%s>%s%s", is_broken ? " class=\"broken\"" : "",
            isinf(value) ? "none" : format_brief(value, unit).text, is_broken ? " *" : "");
}

static void start_limit_row(FILE *page, const LimitSettings *limits, size_t index)
{
    fputs("<tr>", page);
    html_element(page, "td", limit_title(limits, index).text);
    write_cell(page, limit_bound(limits, index), limit_unit(index), INFINITY);
}

static void write_limits(FILE *page, const Classification *now)
{
    static const char *const runs[RUNS] = {[RUN_UNTHROTTLED] = "no throttle",
                                           [RUN_RANDOM] = "random start",
                                           [RUN_ALIGNED] = "common start"};
    const LimitSettings *limits = &trial_settings(&now->trial)->limits;
    fputs("<h2>Limits</h2>\n<table class=\"figures\">\n<thead><tr><th>Measure<th>Limit<th>Run",
          page);
    for (size_t i = 0; i < SEEDS; i++)
        fprintf(page, "<th>Seed %lld", (long long)now->seeds[i]);
    fputs("</thead>\n", page);
    for (size_t index = 0; index < ALL_LIMITS; index++) {
        if (isnan(limit_measure(&now->measures[0][RUN_RANDOM], index)) &&
            isinf(limit_bound(limits, index)))
            continue;
        for (size_t row = 0; row < RUNS; row++) {
            const size_t run = (RUN_RANDOM + row) % RUNS;
            if (row == 0)
                start_limit_row(page, limits, index);
            fprintf(page, "%s<td>%s", row == 0 ? "" : "\n<tr><td><td>", runs[run]);
            for (size_t i = 0; i < SEEDS; i++)
                write_cell(page, limit_measure(&now->measures[i][run], index), limit_unit(index),
                           limit_bound(limits, index));
        }
    }
    fputs("\n</table>\n<p class=\"note\">* is over its limit. The runs with no throttle are for "
          "comparison, and do not count.</p>\n",
          page);
}

static void write_groups(FILE *page, const Trial *trial)
{
    const GroupList *groups = &trial->groups;
    fputs("<h2>Locked groups</h2>\n", page);
    if (groups->count == 0) {
        html_element(page, "p", "No group of jobs stays in step.");
        return;
    }
    fputs("<table class=\"figures\">\n<thead><tr><th>Jobs<th>Count<th>Power<th>Rate<th>Order"
          "<th>RMS swing<th>If independent<th>Harmful</thead>\n",
          page);
    for (size_t i = 0; i < min_size(groups->count, MOST_GROUPS); i++) {
        const LockedGroup *group = &groups->items[i];
        const char *domain = trial_domain_name(trial, group->domain);
        fputs("<tr><td>", page);
        html_text(page, describe_members(trial, group).text);
        html_text(page, describe_ratio(group).text);
        html_text(page, domain ? phrase_format(", within '%s'", domain).text : "");
        fprintf(page, "<td>%zu<td>%s<td>%s<td>%.2f<td>%s<td>%s<td>%s\n", group->count,
                format_brief(group->power, "W").text, format_brief(group->frequency, "Hz").text,
                group->order, format_brief(group->swing, "W").text,
                format_brief(group->own_swing, "W").text, group->is_harmful ? "yes" : "no");
    }
    fputs("</table>\n<p class=\"note\">An order of 1 is perfect step.", page);
    if (groups->count > MOST_GROUPS)
        fprintf(page, " There are %zu lesser groups.", groups->count - MOST_GROUPS);
    fputs("</p>\n", page);
}

static void write_metric_row(FILE *page, const ReportRuns *runs, const char *title, size_t offset,
                             const char *unit)
{
    fprintf(page, "\n<tr><td>%s<td>", title);
    for (const ReportRun *each = runs->items; each < runs->items + REPORT_RUNS; each++)
        if (each->run.study)
            write_cell(page,
                       *(const double *)((const char *)&each->metrics + offset) *
                           (*unit == '%' ? 100 : 1),
                       unit, INFINITY);
}

static void write_comparison(FILE *page, const ReportRuns *runs)
{
    static const char *const titles[REPORT_RUNS] = {"Before", "With the remedy", "With storage"};
    const LimitSettings *limits = &report_run_settings(runs->items)->limits;
    fputs("<table class=\"figures\">\n<thead><tr><th>In the run that is drawn<th>Limit", page);
    for (size_t i = 0; i < REPORT_RUNS; i++)
        if (runs->items[i].run.study)
            fprintf(page, "<th>%s", titles[i]);
    fputs("</thead>\n", page);
    for (size_t index = 0; index < ALL_LIMITS; index++) {
        if (isnan(limit_measure(&runs->items->metrics.measures, index)))
            continue;
        start_limit_row(page, limits, index);
        for (const ReportRun *each = runs->items; each < runs->items + REPORT_RUNS; each++)
            if (each->run.study)
                write_cell(page, limit_measure(&each->metrics.measures, index), limit_unit(index),
                           limit_bound(limits, index));
    }
    write_metric_row(page, runs, "Mean power", offsetof(RunMetrics, power_mean), "W");
    write_metric_row(page, runs, "Peak power", offsetof(RunMetrics, power_peak), "W");
    write_metric_row(page, runs, "RMS swing", offsetof(RunMetrics, power_std), "W");
    write_metric_row(page, runs, "Throughput", offsetof(RunMetrics, throughput), "%");
    fputs("\n</table>\n", page);
}

static void write_changes(FILE *page, const Changes *changes)
{
    for (size_t i = 0; i < changes->count; i++) {
        fputs(i > 0 ? ", " : "", page);
        html_text(page, changes->items[i].key);
        fputc('=', page);
        html_text(page, changes->items[i].value);
    }
}

static void write_remedies(FILE *page, const Assessment *assessment, const ReportRuns *runs)
{
    const Remedies *remedies = &assessment->remedies;
    if (!remedies->are_needed)
        return;
    fputs("<h2>Remedies</h2>\n", page);
    if (remedies->count == 0)
        html_element(page, "p",
                     "No change in software leaves the jobs scattered and within the limits.");
    else
        fputs("<table class=\"figures\">\n<thead><tr><th>In software, cheapest first<th>Throughput"
              "<th>Energy<th>Capacity</thead>\n",
              page);
    for (const Remedy *remedy = remedies->found; remedy < remedies->found + remedies->count;
         remedy++) {
        fprintf(page, "<tr><td>%s: ", remedy->name.text);
        write_changes(page, &remedy->changes);
        fprintf(page, "<td>%+.1f%%<td>%+.1f%%<td>%+.1f%%\n",
                cost_in_percent(-remedy->throughput_cost), cost_in_percent(remedy->energy_cost),
                cost_in_percent(remedy->capacity_cost));
    }
    fputs(remedies->count > 0 ? "</table>\n" : "", page);
    if (assessment->storage.was_sought) {
        fputs("<p>", page);
        write_sentence(page,
                       describe_storage(&assessment->storage, &assessment->classification.trial));
        const StorageSettings *storage = &report_run_settings(runs->items)->storage;
        fprintf(page, "It returns %.3g%% of its energy, and was tried as ",
                100 * storage->efficiency);
        write_changes(page, &assessment->storage.changes);
        fputs(".</p>\n", page);
    }
    if (remedies->count > 0 || assessment->storage.is_found)
        write_comparison(page, runs);
    if (remedies->count > 0)
        write_power_chart(page, runs, WITH_REMEDY,
                          phrase_format("With the remedy (%s)", remedies->found->name.text).text);
    if (assessment->storage.is_found)
        write_power_chart(page, runs, WITH_STORAGE, "With storage alone");
}

/* False if memory is short. */
static bool write_body(FILE *page, const Assessment *assessment, const ReportRuns *runs,
                       const Scenario *scenario)
{
    html_element(page, "h1", "Study of load swings");
    fputs("<p class=\"note\">", page);
    html_text(page, scenario->source ? scenario->source : "The default scenario");
    fputs(", simulated by capsync " CAPSYNC_VERSION "</p>\n", page);
    write_verdict(page, assessment);
    fputs("<h2>Power</h2>\n", page);
    write_power_chart(page, runs, AS_IT_STANDS, "As the site stands");
    fputs("<h2>Spectral lines</h2>\n", page);
    if (!write_line_charts(page, &runs->items[AS_IT_STANDS]))
        return false;
    write_limits(page, &assessment->classification);
    write_groups(page, &assessment->classification.trial);
    write_remedies(page, assessment, runs);
    write_inputs(page, assessment, scenario);
    return write_reproduction(page, scenario);
}

bool write_assessment_page(const char *path, const Assessment *assessment, const Scenario *scenario,
                           Error *error)
{
    ReportRuns runs;
    OutputFile output;
    bool ok =
        solve_report_runs(&runs, assessment, scenario, error) && output_open(&output, path, error);
    if (ok) {
        html_begin(output.stream, "Study of load swings");
        ok = write_body(output.stream, assessment, &runs, scenario) || OUT_OF_MEMORY(error);
        html_end(output.stream);
        ok = output_close(&output, ok, error);
    }
    report_runs_free(&runs);
    return ok;
}
