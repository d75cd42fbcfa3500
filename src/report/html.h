/* Writes a page that needs no other file, and runs no script. */
#pragma once

#include "base/common.h"

#include <stdio.h>

void html_begin(FILE *page, const char *title);
void html_end(FILE *page);

/* Text stays text, whatever it holds. A byte that is not UTF-8 shows as the replacement character.
 */
void html_text(FILE *page, const char *text);

/* An element whose content is such text. `tag` may have attributes after a space. */
void html_element(FILE *page, const char *tag, const char *text);
