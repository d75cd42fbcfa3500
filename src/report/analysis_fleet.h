/* The jobs found in logs, as a fleet file. */
#pragma once

#include "telemetry/analysis.h"

/* The text, for the caller to free. Refuses if no job has a cycle. */
char *analysis_as_fleet(const LogAnalysis *analysis, Error *error);
