/* Looks for jobs that keep their phases together in one run, in time proportional to the jobs.

   It looks in the whole fleet and then in each domain, in two ways. A band of like rates whose
   order is beyond chance gives the jobs that follow its mean field; that finds many small jobs,
   even if jitter makes each slip now and then. Then each large job gives those that follow it, at
   its own rate or at a ratio. */
#pragma once

#include "assess/locked_group.h"

/* Appends measured groups, which may overlap, and may hold together with no throttle too. False if
   memory is short. */
bool search_for_groups(GroupList *found, const ControlTree *tree, const JobSamples *samples);
