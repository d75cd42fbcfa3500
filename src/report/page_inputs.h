/* The parts of an assessment's page that say what it rests on. */
#pragma once

#include "assess/assess.h"

void write_inputs(FILE *page, const Assessment *assessment, const Scenario *scenario);

/* False if memory is short. */
bool write_reproduction(FILE *page, const Scenario *scenario);
