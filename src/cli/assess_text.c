#include "cli/assess_text.h"
#include "cli/prose.h"

#define NOTABLE_EXCESS 0.02

static Phrase describe_swing(const Classification *classification)
{
    const char *domain = classification->domain;
    const Phrase where = phrase_format(*domain ? " within '%s'" : "%s", domain);
    const ShortString frequency = format_brief(classification->frequency, "Hz");
    if (classification->harmonic)
        return phrase_format("the jobs lock%s at harmonic %d (order %.2f), and power swings at %s",
                             where.text, classification->harmonic, classification->order,
                             frequency.text);
    return phrase_format("power%s swings at %s with the jobs out of step", where.text,
                         frequency.text);
}

static void print_verdict(const Classification *classification)
{
    static const char *const accounts[] = {
        [SCATTERED] = "The jobs stay out of step from a random start, and part again after a "
                      "common one.",
        [LOCKS] = "Even from a random start, %s.",
        [BISTABLE] = "Safe until a common restart: from a random start the jobs stay out of step, "
                     "but once they start together, %s.",
        [OSCILLATES] = "The controller itself hunts: %s.",
        [SATURATES] = "The throttle%s has run away to its limit, or has a cap that it cannot meet.",
    };
    printf("Verdict: %s\n", verdict_names[classification->verdict]);
    Phrase detail = describe_swing(classification);
    if (classification->verdict == SATURATES)
        detail =
            phrase_format(classification->domain[0] ? " of '%s'" : "%s", classification->domain);
    print_wrapped(2, accounts[classification->verdict], detail.text);
    if (classification->metrics[RUN_RANDOM].cap_excess > NOTABLE_EXCESS)
        print_wrapped(2, "The throttle does not hold the cap: the mean power is %.0f%% over it.",
                      100 * classification->metrics[RUN_RANDOM].cap_excess);
    const bool jitters = classification->settings.fleet.jitter > 0 ||
                         classification->settings.file_columns & HAS_JITTER;
    if (classification->in_step_unthrottled)
        print_wrapped(2, "With no throttle they would not have parted in that time either.%s",
                      jitters ? "" : " If real iterations vary, set fleet.jitter.");
    if (!classification->metrics[RUN_RANDOM].settled ||
        !classification->metrics[RUN_ALIGNED].settled)
        print_wrapped(
            2, "The order was still drifting after %s; a longer run.duration would be surer.",
            format_duration(classification->settings.run.duration).text);
}

static void print_row(const Classification *classification, const char *title, size_t offset,
                      const char *unit, double limit)
{
    bool broken = false;
    double values[RUNS];
    for (int run = 0; run < RUNS; run++) {
        values[run] = *(const double *)((const char *)&classification->metrics[run] + offset);
        broken |= run != RUN_UNTHROTTLED && values[run] > limit;
    }
    if (isnan(values[RUN_RANDOM]))
        return;
    printf("  %-24s", title);
    for (int run = 0; run < RUNS; run++)
        printf("%12s", format_brief(values[run] * (*unit == '%' ? 100 : 1), unit).text);
    if (isfinite(limit))
        printf("%11s%s", format_brief(limit, unit).text, broken ? " broken" : "");
    putchar('\n');
}

static void print_figures(const Classification *classification)
{
    const LimitSettings *limits = &classification->settings.limits;
    const Phrase swing =
        phrase_format("Peak to peak in %s", format_brief(limits->window, "s").text);
    const Phrase ramp = phrase_format("Ramp over %s", format_brief(limits->ramp_time, "s").text);
    const Phrase band =
        phrase_format("RMS, %s to %s", format_brief(limits->band.values[0], "").text,
                      format_brief(limits->band.values[1], "Hz").text);
    printf("\n%26s%12s%12s%12s\n", "", "independent", "random", "common");
    printf("%-26s%12s%12s%12s%s\n", "Power", "jobs", "start", "start",
           limits_are_set(limits) ? "      limit" : "");
    print_row(classification, "Mean", offsetof(RunMetrics, power_mean), "W", INFINITY);
    print_row(classification, "Peak", offsetof(RunMetrics, power_peak), "W", INFINITY);
    print_row(classification,
              classification->study->site.count > 1 ? "Time over cap, at worst"
                                                    : "Time over the cap",
              offsetof(RunMetrics, time_over_cap), "%", INFINITY);
    print_row(classification, "Swing, RMS", offsetof(RunMetrics, power_std), "W", INFINITY);
    print_row(classification, "Amplification", offsetof(RunMetrics, amplification), "", INFINITY);
    print_row(classification, swing.text, offsetof(RunMetrics, measures.swing), "W", limits->swing);
    print_row(classification, ramp.text, offsetof(RunMetrics, measures.ramp), "W/s", limits->ramp);
    print_row(classification, band.text, offsetof(RunMetrics, measures.band_rms), "W",
              limits->band_rms);
    print_row(classification, "Throughput", offsetof(RunMetrics, throughput), "%", INFINITY);
    if (limits_are_set(limits))
        printf("\nLimits: %s\n", classification->limits_met ? "met" : "not met");
    else
        puts("\nLimits: none are set; see 'capsync keys limits'");
}

static void print_theory(const SafetyMargins *margins)
{
    const char *source = margins->is_rough ? "By theory, which is rough here" : "By theory";
    Phrase delay = {""};
    if (margins->theory_gain > 1 && isfinite(margins->theory_delay))
        delay = phrase_format("; so does some swing with %s more delay",
                              format_brief(margins->theory_delay, "s").text);
    if (margins->cap_is_idle)
        print_wrapped(2, "The mean power is under the cap, so only peaks and jobs that are already "
                         "in step are throttled.");
    else if (isinf(margins->critical_gain))
        print_wrapped(2, "%s, no gain locks a scattered fleet.", source);
    else if (!isnan(margins->critical_gain))
        print_wrapped(2,
                      "%s, a swing at %s starts to grow at a gain of %s, which is %s times the "
                      "present one%s.",
                      source, format_brief(margins->critical_frequency, "Hz").text,
                      format_brief(margins->critical_gain, "").text,
                      format_brief(margins->theory_gain, "").text, delay.text);
}

static void print_margins(const SafetyMargins *margins, bool dims)
{
    if (isnan(margins->critical_gain) && isnan(margins->simulated_delay) && !margins->cap_is_idle)
        return;
    puts("\nMargins");
    print_theory(margins);
    static const char *const outcomes[] = {"is no longer scattered at", "stays scattered up to"};
    if (!isnan(margins->simulated_gain))
        print_wrapped(2, "In simulation it %s %s times the %s.",
                      outcomes[!!isinf(margins->simulated_gain)],
                      format_brief(margins->last_gain, "").text, dims ? "dimmer's step" : "gain");
    if (!isnan(margins->simulated_delay))
        print_wrapped(2, "It %s %s more delay.", outcomes[!!isinf(margins->simulated_delay)],
                      format_brief(margins->last_delay, "s").text);
    if (margins->last_gain > 2 * margins->theory_gain ||
        margins->last_delay > 3 * margins->theory_delay)
        print_wrapped(2, "The two differ because a swing may start and yet stay too small to "
                         "count. Go by the simulation.");
}

static void print_remedy(const Remedy *remedy)
{
    /* Adding 0 turns a negative zero into a plain one. */
    printf("  %-14s throughput %+.1f%%, energy %+.1f%%; RMS swing %s, peak %s\n", remedy->name,
           round(-1000 * remedy->throughput_cost) / 10 + 0,
           round(1000 * remedy->energy_cost) / 10 + 0,
           format_brief(remedy->metrics.power_std, "W").text,
           format_brief(remedy->metrics.power_peak, "W").text);
    if (remedy->metrics.cap_excess > NOTABLE_EXCESS)
        printf("  %-14s but the mean power is %.0f%% over the cap\n", "",
               100 * remedy->metrics.cap_excess);
    fputs("   ", stdout);
    for (size_t i = 0; i < remedy->changes.count; i++) {
        const Change *change = &remedy->changes.items[i];
        char assignment[sizeof *change + 2];
        snprintf(assignment, sizeof assignment, "%s=%s", change->key, change->value);
        fputs(" --set ", stdout);
        print_shell_word(assignment);
    }
    putchar('\n');
}

static void print_remedies(const Assessment *assessment)
{
    const Remedy *remedies = assessment->remedies, *end = remedies + REMEDIES;
    Phrase useless = {""}, over_limit = {""};
    size_t found = 0;
    if (!remedies->tried)
        return;
    for (const Remedy *remedy = remedies; remedy < end; remedy++) {
        found += remedy->found;
        if (remedy->tried && !remedy->found)
            phrase_append(remedy->scatters ? &over_limit : &useless, remedy->name);
    }
    if (found)
        printf("\nRemedies, each simulated from both starts%s\n",
               limits_are_set(&assessment->classification.settings.limits)
                   ? " and within the limits"
                   : "");
    else
        puts("\nRemedies: none found");
    for (const Remedy *remedy = remedies; remedy < end; remedy++)
        if (remedy->found)
            print_remedy(remedy);
    if (over_limit.text[0])
        print_wrapped(2, "Scattered, but over a limit: %s.", over_limit.text);
    if (useless.text[0])
        print_wrapped(2, "No help alone: %s.", useless.text);
}

void print_assessment(const Assessment *assessment)
{
    print_verdict(&assessment->classification);
    print_figures(&assessment->classification);
    print_margins(&assessment->margins,
                  assessment->classification.settings.throttle.law == LAW_DIMMER);
    print_remedies(assessment);
}
