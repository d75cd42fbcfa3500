/* The words of a column's heading. */
#pragma once

#include "text/words.h"

/* Full-width forms become ASCII, every bracket a round one, and every blank a space. */
Phrase plain_form(const char *heading);

/* Whether a word begins or ends here, as within "power_limit" and "powerLimit". */
bool is_word_boundary(const char *at);

/* Whether it contains one of the words, in any letter case. The list ends with NULL. */
bool heading_mentions(const char *heading, const char *const *words);

/* Whether it has one of the words whole: "min" is in "min_power", but not in "minute". */
bool heading_has_word(const char *heading, const char *const *words);

/* What comes before any bracket. */
Phrase heading_without_unit(const char *heading);
