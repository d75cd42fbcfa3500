/* Reads text files however they were saved. */
#pragma once

#include "base/error.h"

/* Returns the file as UTF-8 with "\n" line ends and no byte-order mark, for the caller to free.
   It may be UTF-8, UTF-16 or Windows-1252, and at most `limit` bytes long. */
char *textfile_read(const char *path, size_t limit, Error *error);

/* Reads a log as textfile_read does, but lets it hold the zeros that a crash leaves. */
char *textfile_read_log(const char *path, size_t limit, Error *error);
