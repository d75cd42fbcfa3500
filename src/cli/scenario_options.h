/* The arguments of the commands that take a scenario. */
#pragma once

#include "cli/command.h"

/* Loads the scenario that is named after the options, or else the defaults. */
Scenario *scenario_of_arguments(int argc, char **argv, Error *error);

/* A second pass over the options, which applies each --set, --sweep and --points. */
bool change_scenario(Scenario *scenario, int argc, char **argv, const char *letters,
                     const struct option *known, Error *error);
