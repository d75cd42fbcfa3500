/* What a result holds, as JSON: all but its numbers. */
#pragma once

#include "report/json.h"
#include "store/result.h"

/* Adds an object with the name, the unit and the long name of an axis or a variable. */
Json json_add_described(Json parent, const Metadata *metadata);

/* These add its members "values", for an axis of text, and "axes". */
void json_add_labels(Json entry, const Dim *dim);
void json_add_axis_names(Json entry, const Layout *layout, const size_t *dims, size_t rank);

bool write_contents_json(FILE *stream, const Result *result, const char *scenario,
                         const Warnings *warnings, Error *error);
