#include "assess/groups.h"

#include "fleet/baseline.h"

/* The least coherence of a held group, and how much of that it must owe to the throttle. */
#define HELD_COHERENCE 0.65
#define COHERENCE_GAINED 0.25

/* The amplification of a held group that is held apart, and of one in step. */
#define APART 0.9
#define IN_STEP 1.15

/* No chance brings about this amplification, in a group of any size. */
#define COLLECTIVE 3

/* Jobs that started together, and still have this order, never parted. */
#define STILL_ALIGNED 0.9

#define HARMFUL_SHARE 0.1

/* Under this order a group is loose. A frequency within this share of a harmonic is at it. */
#define LOOSE_ORDER 0.6
#define AT_HARMONIC 0.05

static double added_variance(const LockedGroup *group)
{
    return square(group->swing) - square(group->own_swing);
}

static bool could_be_in_step(const LockedGroup *group)
{
    return group_is_beyond_chance(group) ||
           (group->coherence > HELD_COHERENCE && group_amplification(group) > IN_STEP);
}

static double independent_variance(const Fleet *fleet)
{
    return square(fleet_net_independent_std(fleet, all_jobs(fleet)));
}

bool groups_may_harm(const GroupList *groups, const Fleet *fleet)
{
    double added = 0;
    for (const LockedGroup *group = groups->items; group < groups->items + groups->count; group++) {
        if (!could_be_in_step(group))
            continue;
        if (group->share >= HARMFUL_SHARE)
            return true;
        added += added_variance(group);
    }
    return added > independent_variance(fleet);
}

static bool is_held(const LockedGroup *group, const Fleet *fleet, const JobSamples *unthrottled)
{
    return group->coherence > HELD_COHERENCE &&
           group->coherence > group_coherence(group, fleet, unthrottled) + COHERENCE_GAINED;
}

/* Whether order that is beyond chance is more than like jobs were given by their start. */
static bool order_is_gained(const LockedGroup *group, const Fleet *fleet,
                            const JobSamples *unthrottled, bool started_aligned)
{
    const bool is_collective = group_amplification(group) > COLLECTIVE;
    if (started_aligned && (is_collective || group->order > STILL_ALIGNED))
        return true;
    const double by_chance = group_order(group, fleet, unthrottled);
    if (is_collective)
        return group->order > 1.5 * by_chance;
    return !started_aligned && group->order > greater((1 + by_chance) / 2, by_chance + 0.005);
}

static int worst_first(const void *first, const void *second)
{
    const LockedGroup *a = first, *b = second;
    if (a->is_harmful != b->is_harmful)
        return b->is_harmful - a->is_harmful;
    if (a->in_step != b->in_step)
        return b->in_step - a->in_step;
    if (added_variance(a) != added_variance(b))
        return added_variance(a) > added_variance(b) ? -1 : 1;
    return (a->members->job > b->members->job) - (a->members->job < b->members->job);
}

static void drop_group(GroupList *groups, size_t index)
{
    free(groups->items[index].members);
    groups->count--;
    memmove(&groups->items[index], &groups->items[index + 1],
            (groups->count - index) * sizeof(LockedGroup));
}

static bool drop_overlaps(GroupList *groups, size_t jobs)
{
    bool *is_listed = calloc(jobs, sizeof(bool));
    if (!is_listed)
        return false;
    for (size_t index = 0; index < groups->count;) {
        const LockedGroup *group = &groups->items[index];
        bool overlaps = false;
        for (size_t i = 0; i < group->count; i++)
            overlaps |= is_listed[group->members[i].job];
        if (overlaps) {
            drop_group(groups, index);
            continue;
        }
        for (size_t i = 0; i < group->count; i++)
            is_listed[group->members[i].job] = true;
        index++;
    }
    free(is_listed);
    return true;
}

bool judge_groups(GroupList *groups, const Fleet *fleet, const JobSamples *unthrottled,
                  bool started_aligned)
{
    for (size_t index = groups->count; index-- > 0;) {
        LockedGroup *group = &groups->items[index];
        const bool held = is_held(group, fleet, unthrottled);
        group->in_step = (held && group_amplification(group) > IN_STEP) ||
                         (group_is_beyond_chance(group) &&
                          order_is_gained(group, fleet, unthrottled, started_aligned));
        group->is_harmful = group->in_step && group->share >= HARMFUL_SHARE;
        if (!group->in_step && !(held && group_amplification(group) > APART))
            drop_group(groups, index);
    }
    if (groups->count == 0)
        return true;
    qsort(groups->items, groups->count, sizeof(LockedGroup), worst_first);
    if (!drop_overlaps(groups, fleet->count))
        return false;

    double added = 0;
    for (LockedGroup *group = groups->items; group < groups->items + groups->count; group++) {
        group_sort_members(group, fleet);
        added += group->in_step ? added_variance(group) : 0;
    }
    if (added > independent_variance(fleet))
        for (size_t i = 0; i < groups->count; i++)
            groups->items[i].is_harmful = groups->items[i].in_step;
    return true;
}

bool groups_are_driven(const GroupList *groups, double frequency)
{
    if (!groups_harm(groups) || groups->items[0].order > LOOSE_ORDER)
        return false;
    const double multiple = frequency / groups->items[0].frequency;
    return fabs(multiple - round(multiple)) > AT_HARMONIC * multiple;
}
