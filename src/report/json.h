/* Builds a JSON document with json-c, in the conventions that all of capsync's reports share. */
#pragma once

#include "base/error.h"
#include "signal/limits.h"

#include <stdio.h>

/* An object or an array in a document. Adding to it never fails: `json_finish` reports a lack of
   memory. Inside an array, the name is NULL. */
typedef struct {
    struct json_object *root, *node;
    FILE *stream;
} Json;

/* Starts a document, and returns its outermost object. */
Json json_begin(FILE *stream);

/* Writes the document and frees it. The caller checks the stream for errors. */
bool json_finish(Json json, Error *error);

Json json_add_object(Json parent, const char *name);
Json json_add_array(Json parent, const char *name);

/* A NULL text is null. */
void json_add_text(Json parent, const char *name, const char *text);
void json_add_flag(Json parent, const char *name, bool value);

/* A number has the fewest digits that read back exactly. JSON has neither NaN nor infinity, so
   those are null and "inf". */
void json_add_number(Json parent, const char *name, double value);
void json_add_numbers(Json parent, const char *name, const double *values, size_t count);

/* The members "limits", in which one that is not set is null, and "warnings". */
void json_add_limits(Json parent, const LimitSettings *limits);
void json_add_warnings(Json parent, const Warnings *warnings);

/* The members "swing", "ramp" and "band_rms", and "rule1" and so on if they were measured. */
void json_add_measures(Json parent, const LimitMeasures *measures);

/* For an array too long to hold as objects: `json_finish` calls `write` to put it straight on the
   stream, so `source` must last until then. */
typedef void JsonWriter(FILE *stream, const void *source);
void json_add_streamed(Json parent, const char *name, JsonWriter *write, const void *source);
void json_write_number(FILE *stream, double value);
