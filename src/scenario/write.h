/* Scenarios back to YAML. */
#pragma once

#include "scenario/scenario.h"

/* Every key in use, and the sweep. The caller frees the text; NULL if memory is short. */
char *scenario_to_yaml(const Scenario *scenario, const bool *in_use);
