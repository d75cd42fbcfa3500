/* Solving points from tests, through the public functions. */
#pragma once

#include "model/point.h"

#include <capsync/capsync.h>
#include <criterion/criterion.h>
#include <math.h>

#define REFERENCE_FLEET "fleet.file=" TEST_DATA "/bench-fleet.csv "

/* The defaults, changed by space-separated KEY=VALUE settings. */
capsync_scenario *scenario_with(const char *format, ...) PRINTF_LIKE(1, 2);

/* Solves such a scenario, and fails the test if it cannot. The test need not free the result. */
capsync_result *solve(const char *format, ...) PRINTF_LIKE(1, 2);

/* The point that such a scenario resolves to. It lasts until the next call. */
const Point *point_with(const char *format, ...) PRINTF_LIKE(1, 2);

const double *values(capsync_result *result, const char *name);
size_t count_of(capsync_result *result, const char *name);

static inline double value(capsync_result *result, const char *name)
{
    return values(result, name)[0];
}

double rms_difference(capsync_result *a, capsync_result *b, const char *name);
bool same_bits(capsync_result *a, capsync_result *b, const char *name);

/* The slope of log r_m between the first times that it passes two levels. */
double simulated_growth(capsync_result *result, int harmonic, double from, double to);

/* A file with that text, which lasts until the test ends. */
const char *scratch_file(const char *text);

/* The next of a fixed sequence of uniform draws, for property tests. */
double draw(double low, double high);

/* The sanitizers need the paths and not the statistics, so a slow test gives them fewer cases. */
#ifdef __SANITIZE_ADDRESS__
#define CASES(count) (((count) + 4) / 5)
#else
#define CASES(count) (count)
#endif

#define EXPECT_NEAR(actual, expected, tolerance) \
    expect_near(actual, expected, tolerance, #actual, __LINE__)
#define EXPECT_RELATIVE(actual, expected, share) \
    expect_near(actual, expected, (share)*fabs((double)(expected)), #actual, __LINE__)
void expect_near(double actual, double expected, double tolerance, const char *what, int line);
