/* Whether a fleet falls into step, from runs of the dde model. */
#pragma once

#include "assess/variant.h"
#include "signal/limits.h"

typedef enum { SCATTERED, LOCKS, BISTABLE, OSCILLATES, SATURATES } Verdict;
extern const char *const verdict_names[];

enum { RUN_UNTHROTTLED, RUN_RANDOM, RUN_ALIGNED, RUNS };

typedef struct {
    double power_mean, power_std, power_peak;
    double amplification, throughput, time_over_cap;
    double cap_excess; /* of the mean power, as a share of the cap; the greatest of any domain */
    LimitMeasures measures;
    bool meets_limits, settled;
} RunMetrics;

typedef struct {
    Verdict verdict;
    bool limits_met; /* from both starts */
    RunMetrics metrics[RUNS];
    Settings settings; /* of the runs */
    double threshold;  /* the amplification above which the whole fleet oscillates */

    /* The oscillation, if there is one. The harmonic is 0 if there is no order. */
    char domain[40]; /* empty if the whole fleet oscillates */
    int harmonic;
    double frequency, order;
    bool in_step_unthrottled; /* aligned jobs would not part with no throttle either */

    bool is_saturated[MAX_DOMAINS]; /* each controller, from either start */
    Study *study;                   /* of the random start */
} Classification;

/* The caller frees the classification's `study`. */
bool classify(Classification *classification, const Scenario *scenario, int threads, Error *error);

/* Whether `classify` would say scattered, which is quicker to find out. If it would, a
   `classification` that is not NULL gets the metrics of both starts and `limits_met`. */
bool stays_scattered(const Scenario *scenario, const Changes *changes, bool *scattered,
                     Classification *classification, Error *error);
