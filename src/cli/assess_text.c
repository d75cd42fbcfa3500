#include "cli/assess_text.h"

#include "assess/groups.h"
#include "cli/assess_advice.h"
#include "cli/assess_figures.h"
#include "cli/assess_groups.h"
#include "cli/assess_loop.h"
#include "cli/prose.h"
#include "report/assessment_words.h"

#define NOTABLE_EXCESS 0.02

static void print_blame(const Trial *trial, const Blame *blame, const char *lead)
{
    Phrase list = {""};
    for (const Contributor *contributor = blame->contributors;
         contributor < blame->contributors + blame->count; contributor++) {
        const Phrase name = contributor->group ? describe_members(trial, contributor->group)
                                               : describe_job(trial, contributor->job);
        const ShortString watts = format_brief(contributor->watts, "W");
        phrase_append(&list, phrase_format("%s (%s)", name.text, watts.text).text);
    }
    if (blame->count > 0)
        print_wrapped(2, "Most to blame, by %s: %s.", lead, list.text);
}

static void print_broken_limits(const Assessment *assessment)
{
    const Trial *trial = &assessment->classification.trial;
    const LimitSettings *limits = &trial_settings(trial)->limits;
    const RunMetrics *by_chance = &assessment->classification.by_chance;
    puts("Limits: not met");
    print_wrapped(2, "At worst, %s. Independent jobs would %s.",
                  describe_broken_limits(trial_worst_measures(trial), limits).text,
                  limit_ratio(by_chance->measures, limits) > 1 ? "not meet the limits either"
                                                               : "meet them");
    print_blame(trial, &assessment->blame[FOR_STEPS], "their swing peak to peak");
    print_blame(trial, &assessment->blame[FOR_BAND], "their RMS in the band");
}

static void print_harm(const Classification *classification)
{
    const RunMetrics *own = trial_metrics(&classification->trial);
    const RunMetrics *by_chance = &classification->by_chance;
    print_wrapped(2,
                  "Harm: the fleet swings by %s RMS and peaks at %s. Independent jobs reach %s and "
                  "%s by chance.",
                  format_brief(own->power_std, "W").text, format_brief(own->power_peak, "W").text,
                  format_brief(by_chance->power_std, "W").text,
                  format_brief(by_chance->power_peak, "W").text);
}

static void print_cautions(const Trial *trial)
{
    const Settings *settings = trial_settings(trial);
    const RunMetrics *metrics = trial->metrics;
    if (metrics[RUN_RANDOM].cap_excess > NOTABLE_EXCESS)
        print_wrapped(2, "The throttle does not hold the cap: the mean power is %.0f%% over it.",
                      100 * metrics[RUN_RANDOM].cap_excess);
    if (trial->in_step_unthrottled)
        print_wrapped(
            2, "With no throttle they would not have parted in that time either.%s",
            fleet_jitters(&trial->tree.fleet) ? "" : " If real iterations vary, set fleet.jitter.");
    if (!metrics[RUN_RANDOM].settled || !metrics[RUN_ALIGNED].settled)
        print_wrapped(
            2, "The order was still drifting after %s; a longer run.duration would be surer.",
            format_duration(settings->run.duration).text);
}

static void print_verdict(const Assessment *assessment)
{
    const Classification *classification = &assessment->classification;
    const Trial *trial = &classification->trial;
    printf("Verdict: %s\n", verdict_names[trial->verdict]);
    if (assessment->varied.key_count > 0) {
        Changes worst = varied_changes(&assessment->varied, assessment->varied.worst);
        print_wrapped(2, "This is the worst case: %s.", describe_changes(&worst).text);
        changes_free(&worst);
    }
    print_wrapped(2, "%s", describe_verdict(trial).text);
    print_groups(trial);
    if (classification->is_marginal)
        print_wrapped(2, "The verdict is marginal: it is '%s' with %s.",
                      verdict_names[classification->other_verdict],
                      describe_changes(&classification->other_changes).text);
    if (trial->verdict != SCATTERED || trial->groups.count > 0)
        print_harm(classification);
    print_cautions(trial);
}

void print_assessment(const Assessment *assessment)
{
    const Trial *trial = &assessment->classification.trial;
    if (!trial->limits_met)
        print_broken_limits(assessment);
    print_verdict(assessment);
    if (!limits_are_set(&trial_settings(trial)->limits))
        puts("Limits: none are set; see 'capsync keys limits'");
    else if (trial->limits_met)
        puts("Limits: met");
    print_loop(trial);
    print_figures(trial);
    print_margins(&assessment->margins, trial);
    print_remedies(&assessment->remedies, trial);
    print_storage(&assessment->storage, trial);
    if (assessment->varied.key_count > 0)
        print_varied(&assessment->varied);
}
