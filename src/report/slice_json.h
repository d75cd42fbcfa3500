/* A result as JSON: its axes and variables, with or without their values. */
#pragma once

#include "store/slice.h"

#include <stdio.h>

/* The values are nested arrays. */
bool write_slices_json(FILE *stream, const Layout *layout, const Slice *slices, size_t count,
                       Error *error);

/* All that a result holds but its numbers. */
bool write_contents_json(FILE *stream, const Result *result, const char *scenario,
                         const Warnings *warnings, Error *error);
