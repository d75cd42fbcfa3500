/* Text files that the commands write. Each appears whole or not at all. */
#pragma once

#include "base/error.h"

#include <limits.h>
#include <stdio.h>

typedef struct {
    char text[PATH_MAX + 32];
} Path;

Path path_with_suffix(const char *path, const char *suffix);

/* Refuses a path that cannot take a file of that size. */
bool output_check_room(const char *path, double bytes, Error *error);

typedef struct {
    FILE *stream;
    const char *path;
    char draft[PATH_MAX];
} OutputFile;

/* Refuses a path that cannot be written, or that is taken unless `may_replace`. */
bool output_check(const char *path, bool may_replace, Error *error);

bool output_open(OutputFile *output, const char *path, Error *error);

/* Puts the file in place if `ok`, and otherwise drops it. Returns whether it is in place. */
bool output_close(OutputFile *output, bool ok, Error *error);
