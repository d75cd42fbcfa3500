/* Scenarios from YAML, and from the KEY=VALUE of a command line. */
#pragma once

#include "scenario/scenario.h"

/* Applies a YAML document. `name` is what messages call it. */
bool scenario_read_text(Scenario *scenario, const char *text, const char *name, const char *folder,
                        Error *error);
bool scenario_read_file(Scenario *scenario, const char *path, Error *error);

/* The key of that full name, which may be a domain's or an item's. NULL if there is none. */
const Key *scenario_find_key(const Scenario *scenario, const char *name, Error *error);

/* Gives a key, or a section, a YAML value. A swept key stops being swept. */
bool scenario_set(Scenario *scenario, const char *name, const char *value, Error *error);

/* Sweeps a key over "from:to:count", "a,b,c", or a YAML list or range. */
bool scenario_sweep(Scenario *scenario, const char *name, const char *values, Error *error);
