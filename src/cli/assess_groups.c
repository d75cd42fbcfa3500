#include "cli/assess_groups.h"

#include "cli/prose.h"

#include <ctype.h>

enum { MOST_GROUPS = 3, MOST_RUNS = 3, LONGEST_NAME = 40 };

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

/* ", in the ratio 1:2", with each rate once; empty if they have one rate. */
static Phrase describe_ratio(const LockedGroup *group)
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

static void print_group(const Trial *trial, const LockedGroup *group)
{
    const char *domain = trial_domain_name(trial, group->domain);
    const Phrase where = domain ? phrase_format(" within '%s'", domain) : (Phrase){""};
    const Phrase clusters =
        group->harmonic > 1 ? phrase_format(" at harmonic %u", group->harmonic) : (Phrase){""};
    const char *remark = group->in_step ? "too little to matter" : "which does no harm";
    print_wrapped(2,
                  "%s (%s) %s at %s%s%s, with order %.2f%s. They swing by %s RMS, against %s if "
                  "independent%s%s.",
                  describe_members(trial, group).text, format_brief(group->power, "W").text,
                  group->is_harmful ? "lock" : "keep time",
                  format_brief(group->frequency, "Hz").text, describe_ratio(group).text, where.text,
                  group->order, clusters.text, format_brief(group->swing, "W").text,
                  format_brief(group->own_swing, "W").text, group->is_harmful ? "" : ", ",
                  group->is_harmful ? "" : remark);
}

void print_groups(const Trial *trial)
{
    const GroupList *groups = &trial->groups;
    size_t shown = 0, harmful_left = 0;
    for (size_t i = 0; i < groups->count; i++) {
        const LockedGroup *group = &groups->items[i];
        if (i == 0 || (group->is_harmful && i < MOST_GROUPS)) {
            print_group(trial, group);
            shown++;
        } else {
            harmful_left += group->is_harmful;
        }
    }
    if (shown < groups->count)
        print_wrapped(2, "--json lists other groups too: %zu harmful and %zu harmless.",
                      harmful_left, groups->count - shown - harmful_left);
}
