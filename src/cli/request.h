/* The command line of `capsync run`, read into a scenario and what to do with it. */
#pragma once

#include "sweep/run.h"

#include <getopt.h>
#include <limits.h>

typedef struct {
    Scenario *scenario; /* for the caller to take over or free */
    RunOptions options;
    bool dry_run, quiet;
    const char *log_path;  /* may be NULL */
    char output[PATH_MAX]; /* behind options.destination.path */
} Request;

bool request_read(Request *request, int argc, char **argv, Error *error);

/* The parts of that which other commands share. */
enum { OPTION_SET = 256, OPTION_SWEEP };

bool read_threads(const char *text, int *threads, Error *error);

/* Once the options are read: the scenario that the one argument left names, or else the defaults.
 */
Scenario *scenario_of_arguments(int argc, char **argv, Error *error);

/* A second pass over the options, which applies each --set and --sweep. */
bool change_scenario(Scenario *scenario, int argc, char **argv, const char *letters,
                     const struct option *known, Error *error);
