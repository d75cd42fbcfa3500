/* Prints JSON on standard output, a member at a time. Inside an array, the name is NULL. */
#pragma once

#include "base/error.h"
#include "scenario/settings.h"

typedef struct {
    int depth;
    bool has_member; /* in the innermost object or array */
} Json;

/* `bracket` is '{' or '[', and then '}' or ']'. */
void json_open(Json *json, const char *name, char bracket);
void json_close(Json *json, char bracket);

/* A NULL text is null. */
void json_text(Json *json, const char *name, const char *text);
void json_number(Json *json, const char *name, double value);
void json_flag(Json *json, const char *name, bool value);

/* JSON has neither NaN nor infinity, so those are null and "inf". */
void print_json_number(double value);

/* The members "limits", in which one that is not set is null, and "warnings". */
void json_limits(Json *json, const LimitSettings *limits);
void json_warnings(Json *json, const Warnings *warnings);
