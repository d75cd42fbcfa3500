/* The options of an analysis of logs. */
#pragma once

#include "report/analysis_fleet.h"
#include "request/options.h"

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

extern const struct option analyze_long_options[];

/* Begin, give each option, and finish with the logs. What is given must outlive the request. */
bool analyze_request_begin(AnalyzeRequest *request, Error *error);
bool analyze_request_option(AnalyzeRequest *request, int option, char *value, Error *error);
bool analyze_request_finish(AnalyzeRequest *request, const char *const *logs, size_t count,
                            Error *error);
