/* Groups devices into jobs, by the user's map or else by the cycles that they share. */
#pragma once

#include "telemetry/job_map.h"

typedef struct {
    char name[JOB_NAME_SIZE];
    const Device *first_device;
    size_t devices;
    double gpus;   /* all of them, logged or not */
    bool is_given; /* by the map */
    Series series; /* the power of all its GPUs */
    Cycle cycle;
} LoggedJob;

typedef struct {
    LoggedJob *items;
    size_t count;
    size_t cycling; /* how many of them have a cycle */
} LoggedJobs;

/* Also sets each device's job and GPUs. `map_name` is for messages. */
bool jobs_form(LoggedJobs *jobs, Devices *devices, const JobMap *map, const char *map_name,
               Error *error);

/* Sums each job's power and finds its cycle. False if memory is short. */
bool jobs_measure(LoggedJobs *jobs, PeriodRange periods, int threads);
void jobs_free(LoggedJobs *jobs);
