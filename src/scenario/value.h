/* One key's value: from text, to text, and into Settings. Choices and flags are numbers too. */
#pragma once

#include "scenario/keys.h"

/* Reads a number, choice, flag or item of a list, and checks its range. The message does not name
   the key. */
bool value_parse(const Key *key, const char *text, Quantity *value, Error *error);

bool value_is_none(const char *text);

bool value_check(const Key *key, Quantity value, Error *error);

/* YAML that reads back as the same value. */
Phrase value_text(const Key *key, Quantity value);

/* What the key accepts: "above 0 and below 1", "one of normal, uniform". */
Phrase value_accepted(const Key *key);

/* Turns "70%" of a plain ratio into 0.7. Other values come back as they are. */
Quantity value_plain(const Key *key, Quantity value);

void value_store(const Key *key, double si_value, Settings *settings);
