/* Reads text files however they were saved. */
#pragma once

#include "text/encoding.h"

/* Returns the file as UTF-8 with "\n" line ends and no byte-order mark, for the caller to free.
   It may be UTF-8, UTF-16 or Windows-1252, and at most `limit` bytes long. */
char *textfile_read(const char *path, size_t limit, TextKind kind, Error *error);
