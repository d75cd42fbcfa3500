/* Whether two jobs act on each other's phase.

   Two periodic signals are correlated or not by their offset alone, and uncoupled jobs with like
   periods keep any offset for a long time. So the tests here ask whether the offset is steadier, or
   moves less evenly, than each job's own wandering would leave it. */
#pragma once

#include "telemetry/cycle.h"

#define SIGNIFICANCE 0.05

typedef enum { NO_EVIDENCE, ATTRACTING, REPELLING } Coupling;
extern const char *const coupling_names[];

typedef struct {
    size_t first, second; /* of the jobs */
    bool are_named;       /* both, by the user, so they are known to be two */
    bool may_be_one_job;  /* and so they are not tested */
    Coupling coupling;    /* if the p-value is below SIGNIFICANCE */
    double p_value;       /* NaN if they cannot be compared */
    double locking;       /* how steady their offset is, from 0 to 1 */
    double offset;        /* the usual one, in cycles from -1/2 to 1/2 */
} JobPair;

/* Fills in all but the first three members. False if memory is short. */
bool test_pair(const Cycle *a, const Cycle *b, JobPair *pair);
