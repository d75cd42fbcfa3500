/* How far a fleet is from locking: by the onset theory, and by turning up the gain and the delay.
 */
#pragma once

#include "assess/assess.h"

enum { MARGIN_SEARCHES = 3 };

/* Fills in one part of the assessment's margins. The searches may run side by side. */
bool find_margin(Assessment *assessment, const Scenario *scenario, size_t search, Error *error);
