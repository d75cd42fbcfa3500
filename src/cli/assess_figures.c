#include "cli/assess_figures.h"

#include "cli/prose.h"

static void print_row(const Trial *trial, const char *title, size_t offset, const char *unit,
                      double limit)
{
    bool broken = false;
    double values[RUNS];
    for (int run = 0; run < RUNS; run++) {
        values[run] = *(const double *)((const char *)&trial->metrics[run] + offset);
        broken |= run != RUN_UNTHROTTLED && values[run] > limit;
    }
    if (isnan(values[RUN_RANDOM]))
        return;
    printf("  %-22s", title);
    for (int run = 0; run < RUNS; run++)
        printf("%*s", run == RUN_UNTHROTTLED ? 12 : 14,
               format_brief(values[run] * (*unit == '%' ? 100 : 1), unit).text);
    if (isfinite(limit))
        printf(" %8s%s", format_brief(limit, unit).text, broken ? " broken" : "");
    putchar('\n');
}

void print_figures(const Trial *trial)
{
    const LimitSettings *limits = &trial_settings(trial)->limits;
    const Phrase swing =
        phrase_format("Peak to peak in %s", format_brief(limits->window, "s").text);
    const Phrase ramp = phrase_format("Ramp over %s", format_brief(limits->ramp_time, "s").text);
    const Phrase band =
        phrase_format("RMS, %s to %s", format_brief(limits->band.values[0], "").text,
                      format_brief(limits->band.values[1], "Hz").text);
    printf("\n%-24s%12s%14s%14s%s\n", "Power", "independent", "random start", "common start",
           limits_are_set(limits) ? "    limit" : "");
    print_row(trial, "Mean", offsetof(RunMetrics, power_mean), "W", INFINITY);
    print_row(trial, "Peak", offsetof(RunMetrics, power_peak), "W", INFINITY);
    print_row(trial, trial->study->site.count > 1 ? "Most time over a cap" : "Time over the cap",
              offsetof(RunMetrics, time_over_cap), "%", INFINITY);
    print_row(trial, "Swing, RMS", offsetof(RunMetrics, power_std), "W", INFINITY);
    print_row(trial, "Amplification", offsetof(RunMetrics, amplification), "", INFINITY);
    print_row(trial, swing.text, offsetof(RunMetrics, measures.swing), "W", limits->swing);
    print_row(trial, ramp.text, offsetof(RunMetrics, measures.ramp), "W/s", limits->ramp);
    print_row(trial, band.text, offsetof(RunMetrics, measures.band_rms), "W", limits->band_rms);
    print_row(trial, "Throughput", offsetof(RunMetrics, throughput), "%", INFINITY);
}

static void note_if_broken(Phrase *broken, Phrase measure, double value, double limit,
                           const char *unit)
{
    if (value > limit)
        *broken = phrase_format("%s%s%s is %s (limit %s)", broken->text,
                                broken->text[0] ? " and " : "", measure.text,
                                format_brief(value, unit).text, format_brief(limit, unit).text);
}

Phrase describe_broken_limits(LimitMeasures measures, const LimitSettings *limits)
{
    const Phrase swing = phrase_format("the swing in %s", format_brief(limits->window, "s").text);
    Phrase broken = {""};
    note_if_broken(&broken, swing, measures.swing, limits->swing, "W");
    note_if_broken(&broken, (Phrase){"the ramp"}, measures.ramp, limits->ramp, "W/s");
    note_if_broken(&broken, (Phrase){"the RMS in the band"}, measures.band_rms, limits->band_rms,
                   "W");
    return broken;
}

Phrase describe_changes(const Changes *changes)
{
    Phrase all = {""};
    for (const Change *change = changes->items; change < changes->items + changes->count; change++)
        phrase_append(&all, phrase_format("%s=%s", change->key, change->value).text);
    return all;
}
