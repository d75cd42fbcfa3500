/* The parts of an assessment in words, for the terminal and the page alike. */
#pragma once

#include "assess/storage_size.h"

/* A job's name, fit for one line of a terminal. */
Phrase describe_job(const Trial *trial, size_t listed);

/* "q0 to q3", "a and b", or "a, c, e and 12 more". */
Phrase describe_members(const Trial *trial, const LockedGroup *group);

/* " in the ratio 1:2", with each rate once; empty if they have one rate. */
Phrase describe_ratio(const LockedGroup *group);

/* A sentence that says what the verdict means. */
Phrase describe_verdict(const Trial *trial);

/* "the ramp is 58 MW/s (limit 10 MW/s)"; empty if none is broken. */
Phrase describe_broken_limits(LimitMeasures measures, const LimitSettings *limits);

/* "throttle.delay=2s, run.seed=3" */
Phrase describe_changes(const Changes *changes);

/* Sentences on storage that was sought. */
Phrase describe_storage(const StorageSize *size, const Trial *now);

/* To one decimal place. Adding 0 turns a negative zero into a plain one. */
static inline double cost_in_percent(double share)
{
    return round(1000 * share) / 10 + 0;
}
