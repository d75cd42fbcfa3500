/* An analysis of logs, for programs. */
#pragma once

#include "telemetry/analysis.h"

bool write_analysis_json(FILE *stream, const LogAnalysis *analysis, Error *error);
