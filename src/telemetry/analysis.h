/* From logs of power to devices, jobs, and what the fleet does. */
#pragma once

#include "base/cancel.h"
#include "telemetry/fleet_order.h"
#include "telemetry/job_fit.h"
#include "telemetry/minutes.h"
#include "telemetry/pair.h"
#include "telemetry/roles.h"

typedef struct {
    const char *const *paths; /* "-" is standard input */
    size_t path_count;
    const char *map_path; /* may be NULL */
    LogOverrides overrides;
    PeriodRange periods;
    double percentile;
    size_t stages;            /* to fit, or AUTO_STAGES; 0 for two levels and no pauses */
    const Scenario *scenario; /* for its limits and record keys */
    int threads;
    CancelCallback cancel; /* any of the threads may ask it */
} AnalysisOptions;

typedef struct {
    LogSummary *logs;
    size_t log_count;
    double origin; /* the first reading's time by the logs' clock; all other times count from it */
    LoggedDevices devices;
    LoggedJobs jobs;
    JobFits fits;
    JobPair *pairs;
    size_t pair_count;
    TotalPower power;
    FleetOrder order;
    MinutePercentiles minutes;
    Warnings warnings;
} LogAnalysis;

/* Free the analysis even if this fails. */
bool analyze(LogAnalysis *analysis, const AnalysisOptions *options, Error *error);
void analysis_free(LogAnalysis *analysis);
