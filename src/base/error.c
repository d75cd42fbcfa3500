#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

void error_set(Error *error, Fault fault, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    error->fault = fault;
}

void error_prefix(Error *error, const char *format, ...)
{
    const Error cause = *error;
    char context[sizeof error->message / 2];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(context, sizeof context, format, arguments);
    va_end(arguments);
    error_set(error, cause.fault, "%s: %s", context, cause.message);
}

void warnings_add(Warnings *warnings, const char *format, ...)
{
    char **lines = realloc(warnings->lines, (warnings->count + 1) * sizeof *lines);
    if (!lines)
        return;
    warnings->lines = lines;
    va_list arguments;
    va_start(arguments, format);
    if (vasprintf(&lines[warnings->count], format, arguments) >= 0)
        warnings->count++;
    va_end(arguments);
}

void warnings_free(Warnings *warnings)
{
    for (size_t i = 0; i < warnings->count; i++)
        free(warnings->lines[i]);
    free(warnings->lines);
    *warnings = (Warnings){0};
}
