/* An analysis of logs, as a result file of one point. */
#pragma once

#include "telemetry/analysis.h"

/* `scenario` is stored with it. */
bool write_analysis(const LogAnalysis *analysis, const char *scenario, const char *path,
                    Error *error);
