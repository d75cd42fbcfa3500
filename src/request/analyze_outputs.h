/* The files that an analysis of logs writes. */
#pragma once

#include "request/analyze_request.h"

/* Writes those that the request names. It replaces only what is the same, unless it is forced. */
bool write_analyze_outputs(const LogAnalysis *analysis, const AnalyzeRequest *request,
                           Error *error);
