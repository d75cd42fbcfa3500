/* A table with keys for headings, and one point a row. */
#pragma once

#include "scenario/scenario.h"

/* Its columns take the place of any table that the scenario has, and of any sweep of their keys. */
bool scenario_read_points(Scenario *scenario, const char *path, Error *error);
