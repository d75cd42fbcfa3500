/* Text for people, on standard output. */
#pragma once

#include "text/units.h"
#include "text/words.h"

/* Prints a paragraph in lines of 80 columns, each indented so far. */
void print_wrapped(int indent, const char *format, ...) PRINTF_LIKE(2, 3);

/* Prints a word so that a shell reads it back as it is. */
void print_shell_word(const char *word);
