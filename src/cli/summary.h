/* A result in a few readable lines: each variable's value, or its range over the points. */
#pragma once

#include "store/slice.h"

#include <stdio.h>

/* The fields that are short enough to print: one number a point, or one for each harmonic. Returns
   how many. */
size_t list_brief_fields(const Layout *layout, bool with_codes, const Field **fields);

/* Prints what list_cautions gives. */
bool print_cautions(const Result *result, const Selection *selection, const char *variable,
                    FILE *stream, Error *error);

/* Prints the brief variables, then the cautions. With `headlines`, only those that it marks. */
bool print_summary(const Result *result, const Selection *selection, const Layout *headlines,
                   Error *error);

/* The kind of file, the state of its points, and its axes. */
bool print_contents(const Result *result, const char *path, const Selection *selection,
                    Error *error);
