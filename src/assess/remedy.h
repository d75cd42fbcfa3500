/* Judges one change as a remedy, and says what it costs. */
#pragma once

#include "assess/verdict.h"

/* Why a change is no remedy. */
typedef enum {
    CURES,
    STILL_UNSAFE,
    BREAKS_A_LIMIT,
    LEAVES_THE_SWING,
    IS_MARGINAL,
    COSTS_TOO_MUCH
} RemedyStatus;

typedef struct {
    Phrase name;
    Changes changes;
    double cap_factor; /* by which the changes raise the cap */

    RemedyStatus status;
    TrialOutcome outcome; /* of the trial that failed; or of the user's seed, if it cures */
    double shortfall;     /* 0 if it cures, and otherwise greater the further it is from that */

    /* Shares, against the scenario as it stands. The energy is for each iteration, without the
       background. The capacity rises with the cap or the mean power, whichever rises more. */
    double throughput_cost, energy_cost, capacity_cost;
} Remedy;

/* Fills in the rest of a remedy that has its changes. It cures if, from both starts and for every
   seed, the fleet is well short of swinging and within its limits, and no nudge makes it unsafe. */
bool judge_remedy(Remedy *remedy, const Trial *now, const Scenario *scenario, Error *error);

/* The same, but most changes plainly fail, and those are judged by one brief run. */
bool screen_remedy(Remedy *remedy, const Trial *now, const Scenario *scenario, Error *error);

static inline double remedy_cost(const Remedy *remedy)
{
    return remedy->throughput_cost + remedy->energy_cost + remedy->capacity_cost;
}
