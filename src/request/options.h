/* What the commands' options share. The library takes the same options, by their long names. */
#pragma once

#include "scenario/scenario.h"

#include <getopt.h>

enum { OPTION_SET = 256, OPTION_POINTS, OPTION_SWEEP };

/* Cuts "NAME=VALUE" in two, in place, and returns the value; NULL if there is no "=". */
char *split_assignment(char *text, const char *option, const char *form, Error *error);

/* Refuses an option that is not `known`, and says which may have been meant. It is false. */
bool refuse_option(const char *given, const struct option *known, const char *command,
                   Error *error);

/* Applies the value of a --set, a --sweep or a --points. It ignores any other option. */
bool apply_scenario_option(Scenario *scenario, int option, char *value, Error *error);

bool read_threads(const char *text, int *threads, Error *error);

/* Refuses an empty path. NULL, for an option that was not given, passes. */
bool check_output_name(const char *path, const char *option, Error *error);

/* Refuses an output that is the scenario's `source`, which may be NULL, or one of its input files.
 */
bool check_not_input(const Scenario *scenario, const char *path, const char *source, Error *error);
