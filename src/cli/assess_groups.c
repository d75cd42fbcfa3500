#include "cli/assess_groups.h"

#include "cli/prose.h"
#include "report/assessment_words.h"

enum { MOST_GROUPS = 3 };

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
