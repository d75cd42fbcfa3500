#include "support.h"

#include "base/random.h"
#include "study/open.h"
#include "study/study.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* Each test is a process of its own, so what these hold stays reachable until it ends. */
static capsync_result *volatile results[4096];
static char paths[64][32], last_settings[2048];
static size_t result_count, path_count;

static capsync_scenario *build_scenario(const char *format, va_list arguments)
{
    char text[sizeof last_settings], *rest = text;
    vsnprintf(text, sizeof text, format, arguments);
    memcpy(last_settings, text, sizeof text);
    capsync_scenario *scenario = capsync_scenario_new();
    for (char *setting; (setting = strsep(&rest, " "));) {
        const char *key = strsep(&setting, "=");
        if (*key)
            cr_assert(capsync_scenario_set(scenario, key, setting) == CAPSYNC_OK, "%s",
                      capsync_message());
    }
    return scenario;
}

capsync_scenario *scenario_with(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    capsync_scenario *scenario = build_scenario(format, arguments);
    va_end(arguments);
    return scenario;
}

capsync_result *solve(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    capsync_scenario *scenario = build_scenario(format, arguments);
    va_end(arguments);
    capsync_result *result = capsync_solve(scenario);
    cr_assert(result, "%s: %s", last_settings, capsync_message());
    capsync_scenario_free(scenario);
    capsync_result_free(results[result_count % COUNT_OF(results)]);
    return results[result_count++ % COUNT_OF(results)] = result;
}

const Point *point_with(const char *format, ...)
{
    static Study *study;
    va_list arguments;
    va_start(arguments, format);
    Scenario *scenario = (Scenario *)build_scenario(format, arguments);
    va_end(arguments);
    study_free(study);
    Error error;
    study = study_open(scenario, &error);
    cr_assert(study, "%s: %s", last_settings, error.message);
    return &study->first;
}

const double *values(capsync_result *result, const char *name)
{
    const double *found = capsync_result_values(result, name, NULL);
    cr_assert(found, "%s", capsync_message());
    return found;
}

size_t count_of(capsync_result *result, const char *name)
{
    size_t count = 0;
    capsync_result_values(result, name, &count);
    return count;
}

double rms_difference(capsync_result *a, capsync_result *b, const char *name)
{
    const double *x = values(a, name), *y = values(b, name);
    const size_t count = count_of(a, name);
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += square(x[i] - y[i]);
    return sqrt(sum / (double)count);
}

bool same_bits(capsync_result *a, capsync_result *b, const char *name)
{
    return count_of(a, name) == count_of(b, name) &&
           memcmp((const void *)values(a, name), values(b, name),
                  count_of(a, name) * sizeof(double)) == 0;
}

double simulated_growth(capsync_result *result, int harmonic, double from, double to)
{
    const double *r = values(result, "dde_r_series") + harmonic - 1;
    size_t at[2] = {0, 0};
    for (int k = 0; k < 2; k++)
        while (at[k] + 1 < count_of(result, "time") && r[4 * at[k]] < (k ? to : from))
            at[k]++;
    return log(r[4 * at[1]] / r[4 * at[0]]) / (double)(at[1] - at[0]);
}

static void remove_scratch_files(void)
{
    for (size_t i = 0; i < path_count; i++)
        unlink(paths[i]);
}

const char *scratch_file(const char *text)
{
    cr_assert(path_count < COUNT_OF(paths));
    if (path_count == 0)
        atexit(remove_scratch_files);
    char *path = paths[path_count++];
    snprintf(path, sizeof paths[0], "/tmp/capsync-test-XXXXXX");
    const int file = mkstemp(path);
    cr_assert(file >= 0 && write(file, text, strlen(text)) == (ssize_t)strlen(text));
    close(file);
    return path;
}

double draw(double low, double high)
{
    static size_t drawn;
    return low + (high - low) * random_uniform(1, STREAM_PHASE, drawn++, 1);
}

void expect_near(double actual, double expected, double tolerance, const char *what, int line)
{
    cr_expect(fabs(actual - expected) <= tolerance,
              "line %d: %s is %.12g, not %.12g within %g (last solved: %s)", line, what, actual,
              expected, tolerance, last_settings);
}
