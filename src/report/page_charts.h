/* The figures of an assessment's page. */
#pragma once

#include "assess/report_runs.h"

/* The stretch of one run in which power varies most. All runs share one scale. */
void write_power_chart(FILE *page, const ReportRuns *runs, size_t index, const char *lead);

/* A chart for each rule on lines, or else one of the jobs' harmonics. False if memory is short. */
bool write_line_charts(FILE *page, const ReportRun *shown);
