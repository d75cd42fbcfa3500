/* Readings that are no power: a sensor's spike, or a logger's code for "none". */
#pragma once

#include "base/error.h"
#include "telemetry/series.h"

typedef struct {
    double greatest_dropped; /* 0 if none */
    double greatest_lone;    /* of those that stand out, but may be real; 0 if none */
    double code;             /* one that was dropped; 0 if none */
    double plateau;          /* a value far above all others, which is kept; 0 if none */
    bool may_be_real;        /* some that were dropped are not too wild for that */
    bool kept_negatives;
} SensorFaults;

/* Sets those readings to NaN, and adds to `faults`. */
void sensor_faults_drop(Series *series, SensorFaults *faults);

void sensor_faults_warn(const SensorFaults *faults, const char *path, Warnings *warnings);
