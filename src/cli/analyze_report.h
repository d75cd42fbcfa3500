/* An analysis of logs: for people, for programs, as a fleet file, and as a result file. */
#pragma once

#include "telemetry/analysis.h"

void print_analysis(const Analysis *analysis);
void print_analysis_json(const Analysis *analysis);

/* The text of a fleet file, for the caller to free. Refuses if no job has a cycle. */
char *analysis_as_fleet(const Analysis *analysis, Error *error);

/* `scenario` is stored with it. */
bool write_analysis(const Analysis *analysis, const char *scenario, const char *path, Error *error);
