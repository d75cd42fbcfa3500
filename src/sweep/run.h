/* Runs a study: hands its tasks to a crew, and enters what comes back in the ledger. */
#pragma once

#include "sweep/sweep_output.h"

enum { MAX_THREADS = 4096 };

typedef struct {
    size_t total;           /* points in this file */
    size_t done, failed;    /* `done` includes `earlier` */
    size_t earlier, reused; /* done before solving began; of those, copied from another file */
    double fraction;        /* of this run's estimated work */
    double model_seconds;   /* spent in the models, over all threads */
    const char *failure;    /* of a point, in the one report that tells of it */
} Progress;

/* Other processes that solve tasks of the same run. */
typedef struct RemoteWorkers {
    /* Sends them the study. */
    bool (*start)(struct RemoteWorkers *, const Study *, Error *);
    /* Answers their requests from the ledger, or turns them away if it is NULL, and returns what
       they have solved. It sets `stopped` if one has left with work unfinished. */
    Solved *(*serve)(struct RemoteWorkers *, SweepOutput *, bool *stopped);
    int threads; /* for each; 0 for as many as it was given */
    int present; /* how many have not left */
} RemoteWorkers;

typedef struct {
    Destination destination;
    const char *reuse;     /* a result file to copy matching points from; may be NULL */
    RemoteWorkers *remote; /* may be NULL */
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
bool run_prepare(Study *study, const RunOptions *options, Error *error);

/* Runs a prepared study. Points that fail are marked and counted, and do not make this false. */
bool run_study(Study *study, const RunOptions *options, Outcome *outcome, Error *error);
