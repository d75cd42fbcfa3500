/* The command line of `capsync run`, read into a scenario and what to do with it. */
#pragma once

#include "report/load_profile.h"
#include "sweep/run.h"

#include <limits.h>

typedef struct {
    Scenario *scenario; /* for the caller to take over or free */
    RunOptions options;
    bool dry_run, quiet, json;
    const char *points_path; /* may be NULL */
    const char *log_path;    /* may be NULL */
    const char *gpu;         /* the name of a device; NULL without --gpu */
    LoadProfile profile;
    char output[PATH_MAX]; /* behind options.destination.path */
} RunRequest;

bool run_request_read(RunRequest *request, int argc, char **argv, Error *error);
