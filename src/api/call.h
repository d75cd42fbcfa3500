/* What every public function does on entry and on leaving. */
#pragma once

#include "scenario/scenario.h"

#include <capsync/capsync.h>
#include <stdio.h>

/* This thread's error, cleared for a new call. */
Error *begin_call(void);

capsync_status status_of(bool ok, const Error *error);

/* Makes the warnings this thread's message, one a line. */
void leave_warnings(const Warnings *warnings, Error *error);

/* Refuses a null argument. */
bool require(const void *argument, const char *name, Error *error);

/* For the caller to free. NULL on failure. */
Scenario *copy_scenario(const capsync_scenario *scenario, Error *error);

/* The text that a function hands to its caller. */
typedef struct {
    FILE *stream;
    char **text;
    size_t length;
} JsonOutput;

/* Close it either way. The text is NULL unless it is closed with `ok`. */
bool json_output_open(JsonOutput *output, char **text, Error *error);
capsync_status json_output_close(JsonOutput *output, bool ok, Error *error);
