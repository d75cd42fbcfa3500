/* Decides which of the groups in a run are the throttle's doing, and which of those do harm.

   A group is held if its members keep together under the throttle and slip without it. A held group
   is in step if its swings add up; one whose swings cancel is held apart, and is no lock. Jobs of
   one rate keep together by themselves, and weak order holds no job for long. Those are in step if
   their swing is beyond chance and the throttle brought that about.

   A group in step is harmful if it has a tenth of its domain's swing, or if such groups together
   double the variance of the fleet. */
#pragma once

#include "assess/locked_group.h"

/* Whether any group could turn out harmful, so that a run with no throttle is needed to tell. */
bool groups_may_harm(const GroupList *groups, const Fleet *fleet);

/* Leaves the groups that are held or in step, with no job in two, the worst first. `unthrottled` is
   a run from a random start. False if memory is short. */
bool judge_groups(GroupList *groups, const Fleet *fleet, const JobSamples *unthrottled,
                  bool started_aligned);

/* Hunting crowds jobs into computing, which reads as some order. This is true if the worst group is
   loose, and the fleet swings at a frequency that is no harmonic of it. */
bool groups_are_driven(const GroupList *groups, double frequency);

static inline bool groups_harm(const GroupList *groups)
{
    return groups->count > 0 && groups->items[0].is_harmful;
}
