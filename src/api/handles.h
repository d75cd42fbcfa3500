/* What the public functions share. A capsync_scenario is a Scenario. */
#pragma once

#include "store/result.h"
#include "sweep/task.h"

#include <capsync/capsync.h>

struct capsync_result {
    Result *result;
    Study *study; /* these two stand behind a result in memory */
    Solved *solved;
    double *fields[MAX_FIELDS], *dims[MAX_DIMS]; /* values, once asked for */
};

/* This thread's error, cleared for a new call. */
Error *begin_call(void);

capsync_status status_of(bool ok, const Error *error);

/* Refuses a null argument. */
bool require(const void *argument, const char *name, Error *error);
