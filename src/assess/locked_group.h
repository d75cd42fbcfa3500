/* Jobs that keep a common rate, or a ratio of small whole numbers, and what their swings add up to.
   With P_i the power of a member in that run,

       amplification = deviation of (sum of P_i) / sqrt(sum of the variances of P_i)

   It is 1 for independent jobs, sqrt(n) for n like jobs in step, and under 1 for jobs held apart.
   Neither other jobs nor gap filling change it. */
#pragma once

#include "dde/measure/job_samples.h"

/* Every ratio that is looked for is a whole number of iterations to these of the leader. */
enum { LEADER_ITERATIONS = 6 };

typedef struct {
    size_t job, listed;  /* its place in the fleet's order, and in the user's */
    unsigned iterations; /* while the leader does LEADER_ITERATIONS */
} Member;

typedef struct {
    Member *members; /* the leader is first, until they are put in the user's order */
    size_t count, capacity;
    unsigned harmonic; /* m, if the members form that many clusters */

    double frequency;         /* of the leader's iterations */
    double order;             /* of the members, at that harmonic */
    double coherence;         /* of the others with the leader, by weight */
    double power;             /* with all computing */
    double swing, own_swing;  /* RMS: of their sum, and if they were independent */
    double peak_to_peak;      /* of their sum */
    double aligned_swing;     /* RMS, at the most */
    size_t domain;            /* the least that holds them; NO_DOMAIN if that is the whole fleet */
    double share;             /* of that domain's swing A */
    bool in_step, is_harmful; /* see groups.h */
} LockedGroup;

/* A zeroed list is empty. */
typedef struct {
    LockedGroup *items;
    size_t count, capacity;
} GroupList;

/* False if memory is short. */
bool group_add_member(LockedGroup *group, size_t job, unsigned iterations);
void group_list_free(GroupList *list);

/* Fills in all that follows from the members, up to `share`. */
void group_measure(LockedGroup *group, const ControlTree *tree, const JobSamples *samples);

void group_sort_members(LockedGroup *group, const Fleet *fleet);

/* These two may take the samples of another run of the same jobs. */
double group_order(const LockedGroup *group, const Fleet *fleet, const JobSamples *samples);
double group_coherence(const LockedGroup *group, const Fleet *fleet, const JobSamples *samples);

/* The coherence of one job with a leader, if it iterates at that ratio. */
double coherence_at_ratio(const JobSamples *samples, size_t leader, Member member,
                          unsigned harmonic);

/* The members' iterations in their shortest common cycle are theirs divided by this. */
unsigned group_common_factor(const LockedGroup *group);

static inline double group_amplification(const LockedGroup *group)
{
    return group->own_swing > 0 ? group->swing / group->own_swing : 1;
}

/* The amplification that is beyond chance for jobs that reach `aligned` when fully in step. If one
   job is nearly all of them, halfway is within a throttle's mere effect on it. */
static inline double threshold_for(double aligned)
{
    return clamp((1 + aligned) / 2, 1.1, 3);
}

static inline bool group_is_beyond_chance(const LockedGroup *group)
{
    return group_amplification(group) > threshold_for(group->aligned_swing / group->own_swing);
}
