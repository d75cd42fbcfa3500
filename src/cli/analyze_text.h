/* An analysis of logs, for people. */
#pragma once

#include "telemetry/analysis.h"

void print_analysis(const LogAnalysis *analysis);
