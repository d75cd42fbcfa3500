/* Turns the bytes of a file into plain text: UTF-8 with "\n" line ends and no byte-order mark. */
#pragma once

#include "base/error.h"

#include <stdio.h>

typedef struct {
    char *data; /* from malloc, with room for a terminator */
    size_t length;
} Bytes;

/* In a log, a crash may have left zeros: each run of them ends its line with a "?", so that a
   number cut short cannot pass for a whole one. */
typedef enum { PLAIN_TEXT, LOG_TEXT } TextKind;

/* The bytes may be UTF-8, UTF-16 or Windows-1252. */
bool bytes_to_text(Bytes *bytes, TextKind kind, Error *error);

/* JSON and YAML are UTF-8, but a path may hold any bytes. These put the escape of the replacement
   mark in place of each stray one. The second returns a copy to free, or NULL if memory is short.
 */
void write_utf8(FILE *stream, const char *text);
char *escape_stray_bytes(const char *text);
