/* Runs a study: hands its tasks to workers, and stores the points that come back. */
#pragma once

#include "device/device.h"
#include "sweep/placements.h"
#include "sweep/sweep_output.h"

enum { MAX_THREADS = 4096 };

typedef struct {
    size_t total;               /* points in this file */
    size_t done, failed;        /* `done` includes `earlier` */
    size_t earlier, reused;     /* done before solving began; of those, copied from another file */
    double fraction;            /* of this run's estimated work */
    double model_seconds;       /* spent in the models, over all threads */
    const char *failure;        /* of a point, in the one report that tells of it */
    const char *device_failure; /* why the device failed, in the one report that tells of it */
    Placements placements;      /* of the points solved now, if there is a device */
} Progress;

/* Other processes that solve tasks of the same run. */
typedef struct RemoteWorkers {
    /* Sends them the study. */
    bool (*start)(struct RemoteWorkers *, const Study *, Error *);
    /* Answers their requests for tasks, or stops them if the status is NULL, and adds the points
       that they have solved to the list. False if one has left. */
    bool (*serve)(struct RemoteWorkers *, TaskStatus *, TaskList *solved);
    int threads;        /* for each; 0 for as many as it was given */
    const char *device; /* the name by which each opens its own; NULL for none */
    int present;        /* how many have not left */
} RemoteWorkers;

typedef struct {
    Destination destination;
    const char *reuse;     /* a result file to copy matching points from; may be NULL */
    RemoteWorkers *remote; /* may be NULL */
    Device *device;        /* from kernel_open_device; may be NULL */
    int threads;
    double memory; /* bytes that the points may take at once */
    /* Called on the caller's thread, about ten times a second. False stops the run. May be NULL. */
    bool (*report)(const Progress *, void *owner);
    void *owner;
} RunOptions;

typedef struct {
    Progress progress;
    /* Its record holds every point's, if they were solved now with no file or no sweep. It is for
       the caller to free. */
    Task *solved;
    Phrase other_revision; /* says so if the file was complete already, by another revision */
} Outcome;

/* Checks the destination's room and then every point, so that the quick refusals come first. */
bool run_prepare(Study *study, const RunOptions *options, Error *error);

/* Runs a prepared study. Points that fail are marked and counted, and do not make this false. */
bool run_study(Study *study, const RunOptions *options, Outcome *outcome, Error *error);
