/* Puts one device's readings in the order in which they were taken, whatever its clock did. */
#pragma once

#include "base/error.h"
#include "telemetry/series.h"

typedef struct {
    size_t strays;       /* readings whose times are far from their neighbours' */
    bool fell_back;      /* by an hour, as local time does when summer time ends */
    double longest_slip; /* by which it was otherwise set back */
    bool was_disordered;
} TimestampFaults;

/* The samples come in the order of their rows, and leave sorted. `faults` is added to. Refuses a
   series that goes over most of its times twice, as that is likely several devices. */
bool timestamps_repair(Series *series, TimestampFaults *faults, Error *error);

/* Spreads the samples that share a time over the tick of the clock that gave it. */
void timestamps_spread(Series *series);

void timestamps_warn(const TimestampFaults *faults, const char *path, Warnings *warnings);
