/* An assessment as one page, to read in a browser or to print. */
#pragma once

#include "assess/assess.h"

/* Solves the runs that the page draws, and writes it. `source` names the scenario; it may be NULL.
 */
bool write_assessment_page(const char *path, const Assessment *assessment, const Scenario *scenario,
                           const char *source, Error *error);
