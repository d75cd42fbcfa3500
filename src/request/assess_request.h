/* The options of an assessment. */
#pragma once

#include "assess/assess.h"
#include "request/options.h"

typedef struct {
    char *varied[MAX_VARIED_KEYS]; /* each is KEY=VALUES */
    size_t varied_count;           /* which may be too many to hold */
    const char *report;            /* may be NULL */
    bool as_json, force;
    int threads;
} AssessRequest;

extern const struct option assess_long_options[];

AssessRequest assess_request_defaults(void);

/* Ignores --set, which is for the caller to apply. The value must outlive the request. */
bool assess_request_option(AssessRequest *request, int option, char *value, Error *error);

/* Checks the report's path, and gives a zeroed assessment its keys to vary. This comes after every
   --set, which may add the domain that a key belongs to. */
bool assess_request_prepare(const AssessRequest *request, const Scenario *scenario,
                            Assessment *assessment, Error *error);
