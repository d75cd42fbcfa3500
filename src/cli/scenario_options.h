/* The arguments of the commands that take a scenario. */
#pragma once

#include "cli/command.h"
#include "scenario/scenario.h"

enum { OPTION_SET = 256, OPTION_POINTS, OPTION_SWEEP };

bool read_threads(const char *text, int *threads, Error *error);

/* Loads the scenario that is named after the options, or else the defaults. */
Scenario *scenario_of_arguments(int argc, char **argv, Error *error);

/* A second pass over the options, which applies each --set, --sweep and --points. */
bool change_scenario(Scenario *scenario, int argc, char **argv, const char *letters,
                     const struct option *known, Error *error);

/* Refuses an output that is the scenario's `source`, which may be NULL, or one of its input files.
 */
bool check_not_input(const Scenario *scenario, const char *path, const char *source, Error *error);
