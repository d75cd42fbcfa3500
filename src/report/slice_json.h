/* Slices of a result as JSON: their axes, and their values as nested arrays. */
#pragma once

#include "store/slice.h"

#include <stdio.h>

bool write_slices_json(FILE *stream, const Layout *layout, const Slice *slices, size_t count,
                       Error *error);
