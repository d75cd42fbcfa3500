/* What users are told of the keys. */
#pragma once

#include "base/error.h"
#include "scenario/key_table.h"
#include "text/words.h"

#include <stdio.h>

typedef struct {
    Phrase usual;   /* the default */
    Phrase values;  /* that it takes, with their units */
    Phrase readers; /* the models */
} KeyDescription;

KeyDescription describe_key(const Key *key);

/* A section is "" for all keys, the start of some keys' names, or a whole name. */
bool check_section(const char *section, Error *error);
bool is_listed_under(const Key *key, const char *section);

bool write_keys_json(FILE *stream, const char *section, Error *error);
