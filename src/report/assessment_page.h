/* An assessment as one page, to read in a browser or to print. */
#pragma once

#include "assess/assess.h"

/* Solves the runs that the page draws, and writes it. */
bool write_assessment_page(const char *path, const Assessment *assessment, const Scenario *scenario,
                           Error *error);
