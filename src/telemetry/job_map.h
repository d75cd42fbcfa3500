/* The user's own account of which devices run which job. */
#pragma once

#include "telemetry/devices.h"

enum { JOB_NAME_SIZE = 128 };

typedef struct {
    char pattern[JOB_NAME_SIZE], job[JOB_NAME_SIZE];
    double gpus;   /* in the whole job; NaN for just those that are logged */
    double offset; /* seconds to add to the devices' timestamps */
    size_t line;
} MapRow;

typedef struct {
    const char *path;
    MapRow *rows;
    size_t count, capacity;
} JobMap;

/* Refuses a row that matches no device, and a job given two sizes. The caller frees `rows`. */
bool job_map_read(JobMap *map, const char *path, const LoggedDevices *devices, Error *error);

/* The first row whose pattern matches the device's name, or its part after the file; or NULL. */
const MapRow *job_map_find(const JobMap *map, const char *device);
