/* The jobs found in logs, as a fleet file or as the scenario of a hall. */
#pragma once

#include "telemetry/analysis.h"

/* A hall whose jobs are all like the logged job with the greatest swing. */
typedef struct {
    double power; /* with every job in its highest stage */
    size_t jobs;
} HallSize;

/* The text of a fleet file, or of that hall unless it is NULL, for the caller to free. Refuses if
   no job has a cycle. */
char *analysis_as_fleet(const LogAnalysis *analysis, const HallSize *hall, Error *error);
