#include "report/assessment_words.h"

#include "assess/groups.h"

#include <ctype.h>

enum { MOST_RUNS = 3, LONGEST_NAME = 40, MOST_LIMITS = 3 };

Phrase describe_job(const Trial *trial, size_t listed)
{
    Phrase name = job_name(&trial->study->job_table.names, listed);
    for (char *c = name.text; *c; c++)
        if (iscntrl((unsigned char)*c))
            *c = ' ';
    if (strlen(name.text) <= LONGEST_NAME)
        return name;
    /* Names that are long tend to differ at the end. */
    const char *tail = name.text + strlen(name.text) - (LONGEST_NAME - strlen("..."));
    while ((*tail & 0xc0) == 0x80)
        tail++;
    return phrase_format("...%s", tail);
}

/* Where the members that follow each other in the user's list end. Two are named one by one. */
static size_t end_of_run(const LockedGroup *group, size_t first)
{
    size_t end = first + 1;
    while (end < group->count && group->members[end].listed == group->members[end - 1].listed + 1)
        end++;
    return end - first > 2 ? end : first + 1;
}

Phrase describe_members(const Trial *trial, const LockedGroup *group)
{
    Phrase all = {""};
    size_t first = 0;
    for (size_t runs = 0; runs < MOST_RUNS && first < group->count; runs++) {
        const size_t end = end_of_run(group, first);
        Phrase run = describe_job(trial, group->members[first].listed);
        if (end > first + 1)
            run = phrase_format("%s to %s", run.text,
                                describe_job(trial, group->members[end - 1].listed).text);
        if (first > 0 && end == group->count)
            return phrase_format("%s and %s", all.text, run.text);
        phrase_append(&all, run.text);
        first = end;
    }
    if (first == group->count)
        return all;
    return phrase_format("%s and %zu more", all.text, group->count - first);
}

Phrase describe_ratio(const LockedGroup *group)
{
    const unsigned factor = group_common_factor(group);
    uint32_t seen = 0;
    Phrase ratio = {""};
    for (size_t i = 0; i < group->count; i++) {
        const unsigned iterations = group->members[i].iterations / factor;
        if (!(seen & 1U << iterations))
            ratio = phrase_format("%s%s%u", ratio.text, seen ? ":" : "", iterations);
        seen |= 1U << iterations;
    }
    return strchr(ratio.text, ':') ? phrase_format(" in the ratio %s", ratio.text) : (Phrase){""};
}

Phrase describe_verdict(const Trial *trial)
{
    const char *domain = trial_domain_name(trial, trial->domain);
    const Phrase where = domain ? phrase_format(" in '%s'", domain) : (Phrase){""};
    const ShortString frequency = format_brief(trial->frequency, "Hz");
    switch (trial->verdict) {
    case SCATTERED:
        if (trial->groups.count > 0)
            return (Phrase){"No jobs that matter fall into step, from a random or a common start."};
        return (Phrase){"The jobs stay out of step, and part again after a common start."};
    case LOCKS:
        return (Phrase){"Jobs fall into step even from a random start."};
    case BISTABLE:
        if (groups_harm(&trial->groups))
            return (Phrase){"Safe until a common restart: jobs that start together stay in step."};
        return phrase_format("Safe until a common restart, after which power%s swings at %s.",
                             where.text, frequency.text);
    case OSCILLATES:
        return phrase_format("No jobs that matter stay locked, but the throttle%s drives a swing "
                             "at %s: it hunts, or it draws jobs in and out of step.",
                             where.text, frequency.text);
    default:
        return phrase_format(
            "The throttle%s has run away to its limit, or has a cap that it cannot meet.",
            where.text);
    }
}

static Phrase describe_limit(const LimitSettings *limits, size_t index)
{
    if (index == LIMIT_SWING)
        return phrase_format("swing in %s", format_brief(limits->window, "s").text);
    if (index < FIRST_RULE)
        return index == LIMIT_RAMP ? (Phrase){"ramp"} : (Phrase){"RMS in the band"};
    Phrase title = limit_title(limits, index);
    if (limits->rules[index - FIRST_RULE].measure != RULE_RMS)
        title.text[0] = (char)tolower((unsigned char)title.text[0]);
    return phrase_format("%s%s", title.text, strchr(title.text, ',') ? "," : "");
}

Phrase describe_broken_limits(LimitMeasures measures, const LimitSettings *limits)
{
    Phrase broken = {""};
    size_t count = 0;
    for (size_t i = 0; i < ALL_LIMITS; i++) {
        const double value = limit_measure(&measures, i), limit = limit_bound(limits, i);
        if (value > limit && count++ < MOST_LIMITS)
            broken = phrase_format("%s%sthe %s is %s (limit %s)", broken.text,
                                   broken.text[0] ? " and " : "", describe_limit(limits, i).text,
                                   format_brief(value, limit_unit(i)).text,
                                   format_brief(limit, limit_unit(i)).text);
    }
    if (count > MOST_LIMITS)
        return phrase_format("%s, with %zu more broken", broken.text, count - MOST_LIMITS);
    return broken;
}

Phrase describe_changes(const Changes *changes)
{
    Phrase all = {""};
    for (const Change *change = changes->items; change < changes->items + changes->count; change++)
        phrase_append(&all, phrase_format("%s=%s", change->key, change->value).text);
    return all;
}

Phrase describe_storage(const StorageSize *size, const Trial *now)
{
    if (!size->is_found)
        return phrase_format(
            "No storage meets the limits: with no bound on its size, and a response of %s, %s.",
            format_duration(size->response).text,
            describe_broken_limits(size->worst, &trial_settings(now)->limits).text);
    return phrase_format(
        "The least storage that meets the limits has %s MW and %s MWh, with no margin, and "
        "responds "
        "in %s. It loses %s, and makes %.0f full cycles a day.%s",
        number_rounded(size->power / 1e6, 3).text, number_rounded(size->energy / 3.6e9, 3).text,
        format_duration(size->response).text, format_brief(size->loss, "W").text, size->cycles,
        now->verdict == SCATTERED ? "" : " It shields the grid, and need not change the verdict.");
}
