/* Reads text files however they were saved. */
#pragma once

#include "base/error.h"

/* Returns the file as UTF-8 with "\n" line ends and no byte-order mark, for the caller to free.
   It may be UTF-8, UTF-16 or Windows-1252, and at most `limit` bytes long. */
char *textfile_read(const char *path, size_t limit, Error *error);

/* The same for a log, in which a crash may have left zeros. Each run of them ends its line with a
   mark that is no digit, so that a number cut short cannot pass for a whole one. */
char *textfile_read_log(const char *path, size_t limit, Error *error);
