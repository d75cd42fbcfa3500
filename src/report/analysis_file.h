/* An analysis of logs, as a result file of one point. */
#pragma once

#include "store/output_file.h"
#include "telemetry/analysis.h"

/* `scenario` is stored with it. */
bool write_analysis(const LogAnalysis *analysis, const char *scenario, const OutputFile *output,
                    Error *error);
