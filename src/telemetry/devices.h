/* The devices in logs, and what was understood of each log. */
#pragma once

#include "base/error.h"
#include "telemetry/cycle.h"
#include "text/number.h"
#include "text/words.h"

enum { MAX_DEVICES = 100000 };
#define NO_JOB SIZE_MAX
#define MAX_SECONDS 1e12 /* of a time */

typedef struct {
    const char *path;
    Phrase prefix; /* of its devices' names */
    size_t bytes, rows;
    size_t skipped;             /* rows that are cut short or cannot be read */
    size_t missing;             /* readings such as [N/A] */
    Phrase time, device, power; /* the columns; the first two may be empty */
    ShortString unit;
    bool has_times;  /* without times, a device's samples are 1 apart */
    bool is_wide;    /* it has several columns of power */
    bool is_guessed; /* nothing says that it is power */
    bool unit_assumed, may_be_averaged, has_unknown_zone;
    bool may_lack_peaks; /* a device, or spikes that may be real, were left out */
    size_t devices, turns;
    double interval, span;
    size_t gaps; /* in the device that has most */
    double longest_gap;
} LogSummary;

typedef struct {
    char *name; /* "node1:0" */
    const LogSummary *log;
    Series series;
    double mean_power;
    Cycle cycle;
    size_t job;  /* or NO_JOB */
    double gpus; /* that it stands for, since a job's may not all be logged */
} LoggedDevice;

typedef struct {
    LoggedDevice *items;
    size_t count, capacity;
} LoggedDevices;

/* Adds a device with no readings, named by its log's prefix and the index. */
bool devices_add(LoggedDevices *devices, const LogSummary *log, const char *index, Error *error);

/* Puts "#2" and so on after names that are taken, with a warning. False if memory is short. */
bool devices_number_namesakes(LoggedDevices *devices, Warnings *warnings);

/* Warns if two devices have the very same readings. False if memory is short. */
bool devices_warn_of_copies(const LoggedDevices *devices, Warnings *warnings);

/* A pointer to each, in an array for the caller to free. NULL if memory is short. */
LoggedDevice **devices_list(const LoggedDevices *devices);

void devices_free(LoggedDevices *devices);
