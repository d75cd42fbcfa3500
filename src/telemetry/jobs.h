/* Groups devices into jobs, by the user's map or else by the cycles that they share. */
#pragma once

#include "telemetry/job_map.h"

typedef struct {
    char name[JOB_NAME_SIZE];
    LoggedDevice **devices;
    size_t device_count;
    double gpus;   /* all of them, logged or not */
    bool is_given; /* by the map */
    Series series; /* the power of all its GPUs */
    Cycle cycle;
} LoggedJob;

typedef struct {
    LoggedJob *items;
    size_t count;
    LoggedDevice **members; /* where the jobs keep their lists of devices */
    size_t cycling;         /* how many of them have a cycle */
} LoggedJobs;

/* Also sets each device's job and GPUs, sums each job's power, and finds its cycle. */
bool jobs_find(LoggedJobs *jobs, LoggedDevices *devices, const JobMap *map, PeriodRange periods,
               int threads, Error *error);
void jobs_free(LoggedJobs *jobs);
