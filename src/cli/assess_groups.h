/* Jobs and locked groups, in words. */
#pragma once

#include "assess/trial.h"

/* A job's name, fit for one line of a terminal. */
Phrase describe_job(const Trial *trial, size_t listed);

/* "q0 to q3", "a and b", or "a, c, e and 12 more". */
Phrase describe_members(const Trial *trial, const LockedGroup *group);

/* A sentence for each of the worst groups. */
void print_groups(const Trial *trial);
