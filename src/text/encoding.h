/* Turns the bytes of a file into plain text: UTF-8 with "\n" line ends and no byte-order mark. */
#pragma once

#include "base/error.h"

typedef struct {
    char *data; /* from malloc, with room for a terminator */
    size_t length;
} Bytes;

/* In a log, a crash may have left zeros: each run of them ends its line with a "?", so that a
   number cut short cannot pass for a whole one. */
typedef enum { PLAIN_TEXT, LOG_TEXT } TextKind;

/* The bytes may be UTF-8, UTF-16 or Windows-1252. */
bool bytes_to_text(Bytes *bytes, TextKind kind, Error *error);
