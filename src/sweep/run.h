/* Runs a study: hands its tasks to a crew, and enters what comes back in the ledger. */
#pragma once

#include "sweep/ledger.h"

enum { MAX_THREADS = 4096 };

typedef struct {
    size_t total;         /* points in this file */
    size_t done, failed;  /* `done` includes `earlier` */
    size_t earlier;       /* done before this run began */
    double fraction;      /* of this run's estimated work */
    double model_seconds; /* spent in the models, over all threads */
    const char *failure;  /* of a point, in the one report that tells of it */
} Progress;

typedef struct {
    Destination destination;
    int threads;
    /* Called on the caller's thread, about ten times a second. False stops the run. May be NULL. */
    bool (*report)(const Progress *, void *owner);
    void *owner;
} RunOptions;

typedef struct {
    Progress progress;
    Solved *solved; /* of a study with no sweep, if it was solved now; for the caller to free */
} Outcome;

/* Checks the destination's room and then every point, so that the quick refusals come first. */
bool run_prepare(Study *study, Destination destination, Error *error);

/* Runs a prepared study. Points that fail are marked and counted, and do not make this false. */
bool run_study(Study *study, const RunOptions *options, Outcome *outcome, Error *error);
