/* The lists of options that some public functions take. */
#pragma once

#include "request/options.h"

enum { MAX_LISTED_OPTIONS = 256 };

/* Start from a zeroed one. A value is NULL for a flag. */
typedef struct {
    struct {
        int option;
        char *value;
    } items[MAX_LISTED_OPTIONS];
    size_t count;
} OptionList;

/* Looks up each "NAME=VALUE" or "NAME" among the `known`, and copies the values. `options` ends
   with NULL, or is NULL. Free the list either way. */
bool option_list_read(OptionList *list, const char *const *options, const struct option *known,
                      const char *command, Error *error);
void option_list_free(OptionList *list);
