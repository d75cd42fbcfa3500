/* The one way in which a command writes a file. It follows links, holds the file's lock, and writes
   a draft that takes the file's place only once it is whole and on disk. */
#pragma once

#include "store/lock.h"

#include <limits.h>
#include <stdio.h>

typedef struct {
    char text[PATH_MAX + 32];
} Path;

Path path_with_suffix(const char *path, const char *suffix);

/* Whether both paths name one file; false if either is NULL. */
bool same_file(const char *a, const char *b);

/* A zeroed one may be released. */
typedef struct {
    Path path; /* after following links */
    Path draft;
    Lock lock;
    FILE *stream; /* from output_open */
} OutputFile;

/* Finds the two paths, and refuses what is not a regular file. It touches nothing. */
bool output_locate(OutputFile *output, const char *name, Error *error);

/* The same, and takes the lock. Releasing removes a draft that was not published. */
bool output_claim(OutputFile *output, const char *name, Error *error);
void output_release(OutputFile *output);

/* Refuses a folder that cannot take a file of that size. */
bool output_check_room(const OutputFile *output, double bytes, Error *error);

/* Flushes the draft, which is open as `descriptor`, and moves it into place. On failure errno says
   why. */
bool output_publish(const OutputFile *output, int descriptor);

/* Says "cannot write", with errno's reason. It is false. */
bool output_failed(const OutputFile *output, Fault fault, Error *error);

/* The rest is for what is written from start to end. That may also go to a pipe, a device or the
   standard output, and then goes straight there. */
bool output_is_stream(const char *name);

/* Refuses a name that cannot be written now, or that is taken unless `may_replace`. */
bool output_check(const char *name, bool may_replace, Error *error);

bool output_open(OutputFile *output, const char *name, Error *error);

/* Puts the file in place if `ok`, and otherwise drops it. Returns whether it is in place. */
bool output_close(OutputFile *output, bool ok, Error *error);
