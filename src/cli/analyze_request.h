/* The command line of `capsync analyze`. */
#pragma once

#include "report/analysis_fleet.h"

enum { MAX_CHOICES = 64 };

typedef struct {
    AnalysisOptions options;
    Scenario *scenario; /* for the caller to free */
    const char *output, *fleet_path;
    bool as_json, force;
    bool writes_hall; /* to `fleet_path`, in place of a fleet file */
    HallSize hall;
    struct {
        const char *name, *value;
    } choices[MAX_CHOICES]; /* the options that bear on the result */
    size_t choice_count;
} AnalyzeRequest;

bool analyze_request_read(AnalyzeRequest *request, int argc, char **argv, Error *error);
