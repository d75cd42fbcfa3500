#include "cli/assess_advice.h"

#include "cli/prose.h"
#include "report/assessment_words.h"

static void print_changes(const Changes *changes)
{
    fputs("   ", stdout);
    for (size_t i = 0; i < changes->count; i++) {
        const Change *change = &changes->items[i];
        char assignment[sizeof *change + 2];
        snprintf(assignment, sizeof assignment, "%s=%s", change->key, change->value);
        fputs(" --set ", stdout);
        print_shell_word(assignment);
    }
    putchar('\n');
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

/* One delay is given as it is, and several by what is added to each. */
static Phrase describe_delays(const SafeEnd *ends, const Trial *now)
{
    const double less = ends[LESS_DELAY].safe, more = ends[MORE_DELAY].safe;
    if (now->tree.controller_count > 1)
        return phrase_format("from %s less delay to %s more", format_brief(fabs(less), "s").text,
                             format_brief(more, "s").text);
    const double delay = now->tree.controllers[0].delay;
    return phrase_format("at delays from %s to %s", format_brief(delay + less, "s").text,
                         format_brief(delay + more, "s").text);
}

static void print_safe_intervals(const SafeEnd *ends, const Trial *now)
{
    static const char *const beyond[SAFE_ENDS] = {[MORE_GAIN] = "more gain",
                                                  [LESS_GAIN] = "less gain",
                                                  [MORE_DELAY] = "more delay",
                                                  [LESS_DELAY] = "less delay"};
    const bool is_in_steps = !now->study->in_use[key_index(KEY(throttle.gain))] &&
                             now->study->in_use[key_index(KEY(dimmer.step))];
    Phrase gains = {""}, unsafe = {""};
    if (!isnan(ends[MORE_GAIN].safe))
        gains = phrase_format(
            ", and at %s to %s times the %s", format_brief(ends[LESS_GAIN].safe, "").text,
            format_brief(ends[MORE_GAIN].safe, "").text, is_in_steps ? "dimmer's step" : "gain");
    for (size_t i = 0; i < SAFE_ENDS; i++)
        if (isfinite(ends[i].first_unsafe))
            phrase_append(&unsafe, beyond[i]);
    if (unsafe.text[0])
        unsafe = phrase_format("Not with: %s.", unsafe.text);
    print_wrapped(2, "In simulation it stays scattered %s%s. %s", describe_delays(ends, now).text,
                  gains.text, unsafe.text[0] ? unsafe.text : "Nothing further was tried.");
}

void print_margins(const SafetyMargins *margins, const Trial *now)
{
    const SafeEnd *ends = margins->ends;
    const bool is_simulated = !isnan(ends[MORE_DELAY].safe);
    if (!is_simulated && (isnan(margins->critical_gain) || margins->is_rough))
        return;
    puts("\nMargins");
    if (is_simulated)
        print_safe_intervals(ends, now);
    print_theory(margins);
    if (ends[MORE_GAIN].safe > 2 * margins->theory_gain ||
        ends[MORE_DELAY].safe > 3 * margins->theory_delay)
        print_wrapped(2, "Such a swing may stay too small to count, so go by the simulation.");
}

static void print_remedy(const Remedy *remedy)
{
    const RunMetrics *metrics = &remedy->outcome.metrics;
    Phrase capacity = {""};
    if (cost_in_percent(remedy->capacity_cost) > 0)
        capacity = phrase_format(", capacity %+.1f%%", cost_in_percent(remedy->capacity_cost));
    print_wrapped(2, "%s: throughput %+.1f%%, energy %+.1f%%%s; RMS %s", remedy->name.text,
                  cost_in_percent(-remedy->throughput_cost), cost_in_percent(remedy->energy_cost),
                  capacity.text, format_brief(metrics->power_std, "W").text);
    print_changes(&remedy->changes);
}

static Phrase describe_miss(const Remedy *miss, const LimitSettings *limits)
{
    const TrialOutcome *outcome = &miss->outcome;
    const Phrase broken = describe_broken_limits(outcome->worst, limits);
    if (miss->status == COSTS_TOO_MUCH)
        return phrase_format("it costs %.0f%% of the throughput", 100 * miss->throughput_cost);
    if (miss->status == LEAVES_THE_SWING)
        return phrase_format("the fleet still swings by %s RMS",
                             format_brief(outcome->metrics.power_std, "W").text);
    if (miss->status == IS_MARGINAL)
        return (Phrase){"it leaves the fleet on the edge of swinging"};
    if (miss->status == STILL_UNSAFE)
        return phrase_format("the verdict is then '%s'%s%s", verdict_names[outcome->verdict],
                             broken.text[0] ? ", and " : "", broken.text);
    return broken;
}

void print_remedies(const Remedies *remedies, const Trial *now)
{
    if (!remedies->are_needed)
        return;
    const LimitSettings *limits = &trial_settings(now)->limits;
    const Remedy *miss = &remedies->nearest_miss;
    if (remedies->count == 0)
        puts("\nRemedies: none found");
    else
        printf("\nRemedies, cheapest first; each stays scattered%s for 3 seeds\n",
               limits_are_set(limits) ? " and within limits" : "");
    for (size_t i = 0; i < remedies->count; i++)
        print_remedy(&remedies->found[i]);
    if (remedies->count > 0 && remedies->of_no_help.text[0])
        print_wrapped(2, "No help alone: %s.", remedies->of_no_help.text);
    if (miss->changes.count == 0)
        return;
    print_wrapped(2, "The nearest miss is %s, but %s. It was tried as:", miss->name.text,
                  describe_miss(miss, limits).text);
    print_wrapped(4, "%s", describe_changes(&miss->changes).text);
}

void print_storage(const StorageSize *size, const Trial *now)
{
    if (!size->was_sought)
        return;
    puts("\nStorage");
    print_wrapped(2, "%s", describe_storage(size, now).text);
    if (size->is_found)
        print_changes(&size->changes);
}

static Phrase describe_range(const VariedKeys *varied, size_t index, const SafeRange *range)
{
    const Key *key = varied->axes[index].key;
    const Phrase from = varied_text(varied, index, range->first[index]);
    const Phrase to = varied_text(varied, index, range->last[index]);
    if (range->first[index] == range->last[index])
        return phrase_format("%s at %s", key->name, from.text);
    return phrase_format("%s from %s to %s", key->name, from.text, to.text);
}

void print_varied(const VariedKeys *varied)
{
    enum { MOST_RANGES = 8 };
    size_t safe = 0;
    for (size_t i = 0; i < varied->points; i++)
        safe += outcome_is_safe(&varied->outcomes[i]);
    printf("\nSafe (scattered, and within any limits) in %zu of the %zu cases tried\n", safe,
           varied->points);
    for (size_t i = 0; i < min_size(varied->range_count, MOST_RANGES); i++) {
        const SafeRange *range = &varied->ranges[i];
        Phrase line = describe_range(varied, 0, range);
        if (varied->key_count > 1)
            phrase_append(&line, describe_range(varied, 1, range).text);
        print_wrapped(2, "%s", line.text);
    }
    if (varied->range_count > MOST_RANGES)
        printf("  and %zu more ranges, which --json lists\n", varied->range_count - MOST_RANGES);
    puts("For the margins and remedies of the worst case, put this in place of --vary:");
    Changes worst = varied_changes(varied, varied->worst);
    print_changes(&worst);
    changes_free(&worst);
}
