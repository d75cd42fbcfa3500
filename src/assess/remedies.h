/* Searches for the least change of each kind that leaves a fleet scattered and within its limits.
 */
#pragma once

#include "assess/adjustments.h"
#include "assess/assess.h"

/* Fills in one of the assessment's remedies. The searches may run side by side. */
bool find_remedy(Assessment *assessment, const Scenario *scenario, size_t kind, Error *error);

/* Moves a lever. A gain in Kc would move with it, so that is fixed at its present value too. The
   changes are empty if the lever has nothing to move. */
Changes adjusted(Adjustment *adjustment, double amount, const Classification *now,
                 const Scenario *scenario);
