/* The figures of an assessment's page. */
#pragma once

#include "assess/exhibits.h"

/* The stretch of one run in which power varies most. All runs share one scale. */
void write_power_chart(FILE *page, const Exhibits *exhibits, size_t index, const char *lead);

/* A chart for each rule on lines, or else one of the jobs' harmonics. False if memory is short. */
bool write_line_charts(FILE *page, const Exhibit *exhibit);
