/* The runs that a report draws: the one that shows the scenario at its worst, and the same seed and
   start after the best remedy, and with the least storage. */
#pragma once

#include "assess/assess.h"
#include "assess/setup.h"

typedef struct {
    Variant run; /* its study is NULL if there is no such run */
    RunMetrics metrics;
    double cap;          /* INFINITY if the whole site has none */
    const double *watts; /* over the measured time */
    size_t count;
    double start, interval;
} ReportRun;

enum { AS_IT_STANDS, WITH_REMEDY, WITH_STORAGE, REPORT_RUNS };

typedef struct {
    RunChoice choice;
    ReportRun items[REPORT_RUNS];
} ReportRuns;

/* Free the runs even on failure. */
bool solve_report_runs(ReportRuns *runs, const Assessment *assessment, const Scenario *scenario,
                       Error *error);
void report_runs_free(ReportRuns *runs);

static inline const Settings *report_run_settings(const ReportRun *shown)
{
    return &shown->run.study->first.settings;
}
