/* Reads a log of power as its tool wrote it, into a series for each device. */
#pragma once

#include "telemetry/roles.h"
#include "telemetry/series.h"

enum { MAX_DEVICES = 100000 };

typedef struct {
    char *name; /* "node1:0" */
    size_t log; /* which file it is from */
    Series series;
} Device;

typedef struct {
    Device *items;
    size_t count, room;
} Devices;

/* What was understood of one file. */
typedef struct {
    const char *path;
    size_t bytes, rows;
    size_t skipped, first_skipped_line; /* rows that are cut short or cannot be read */
    size_t missing;                     /* readings such as [N/A] */
    Phrase time, device, power;         /* the columns; the first two may be empty */
    ShortString unit;
    bool is_dated, has_times; /* without times, a device's samples are 1 apart */
    bool may_be_averaged, is_disordered;
    double wildest; /* of the readings that were left out as faults; 0 if none */
    size_t devices, turns;
    double interval, span;
    size_t gaps; /* in the device that has most */
    double longest_gap;
} LogFacts;

/* Appends the devices, each named `label`, a colon and its index. `facts->path` is set. */
bool log_read(const char *text, const char *label, const Overrides *overrides, Devices *devices,
              LogFacts *facts, Warnings *warnings, Error *error);

/* Takes over `series` even on failure. */
Device *devices_add(Devices *devices, const char *label, const char *index, Series series,
                    Error *error);
void devices_free(Devices *devices);
