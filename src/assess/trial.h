/* The verdict for one seed, from up to three runs of the dde model, and as many again if jobs
   pause. */
#pragma once

#include "assess/locked_group.h"
#include "assess/metrics.h"

/* From the least to the most severe. */
typedef enum { SCATTERED, BISTABLE, OSCILLATES, LOCKS, SATURATES } Verdict;
extern const char *const verdict_names[];

enum { RUN_UNTHROTTLED, RUN_RANDOM, RUN_ALIGNED, RUNS };

/* A search can do with fewer runs than a report. A brief run from a random start can show that a
   setting is unsafe, but never that it is safe. */
typedef enum { ALL_RUNS, UNTIL_VERDICT, UNTIL_VERDICT_OR_BROKEN_LIMIT, ONE_BRIEF_RUN } Extent;

typedef struct {
    Verdict verdict;
    bool limits_met;              /* in the throttled runs that were made */
    RunMetrics metrics[RUNS];     /* zero for a run that was not made */
    LimitMeasures of_other_seeds; /* the greatest, once classify has chosen this trial */
    double excess;                /* see Oscillation; the greatest of those runs */

    /* These are of the random start, unless only the aligned one is unsafe. */
    GroupList groups;
    size_t domain;    /* at fault; NO_DOMAIN for the whole fleet, or none */
    double frequency; /* of the swing; NaN if there is none, or it was not looked for */

    bool in_step_unthrottled;       /* aligned jobs would not part with no throttle either */
    bool is_of_unpaused_jobs;       /* the verdict and groups are; the metrics never are */
    bool is_saturated[MAX_DOMAINS]; /* each controller */

    Study *study; /* of the random start */
    ControlTree tree;
} Trial;

/* Free the trial even on failure. */
bool trial_run(Trial *trial, const Scenario *scenario, const Changes *changes, Extent extent,
               Error *error);
void trial_free(Trial *trial);

static inline const Settings *trial_settings(const Trial *trial)
{
    return &trial->study->first.settings;
}

/* NULL for NO_DOMAIN. */
static inline const char *trial_domain_name(const Trial *trial, size_t domain)
{
    return domain == NO_DOMAIN ? NULL : trial->study->site.names[domain];
}

/* The run that decided the verdict. */
static inline const RunMetrics *trial_metrics(const Trial *trial)
{
    return &trial->metrics[trial->verdict == BISTABLE ? RUN_ALIGNED : RUN_RANDOM];
}

/* The greater of each measure over the two starts, and over any other seeds. */
static inline LimitMeasures trial_worst_measures(const Trial *trial)
{
    return greater_measures(
        greater_measures(trial->metrics[RUN_RANDOM].measures, trial->metrics[RUN_ALIGNED].measures),
        trial->of_other_seeds);
}

/* Orders outcomes: by the verdict, and then by the limits. */
static inline int severity(Verdict verdict, bool limits_met)
{
    return 2 * (int)verdict + !limits_met;
}

static inline int trial_severity(const Trial *trial)
{
    return severity(trial->verdict, trial->limits_met);
}
