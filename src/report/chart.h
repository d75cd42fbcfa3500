/* One curve of power, in MW, as a figure of a page. */
#pragma once

#include "base/common.h"

#include <stdio.h>

typedef struct {
    const double *watts;
    size_t count; /* at least 1 */
    double first_x, step;
    const char *x_title, *y_title;
    double least,
        most;     /* watts that the axis must reach, besides those of the curve and the limit */
    double limit; /* a dashed line; INFINITY for none */
    const char *limit_name;
    const char *caption;
} Chart;

void write_chart(FILE *page, const Chart *chart);
