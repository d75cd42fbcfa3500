/* What a scenario holds for one key. */
#pragma once

#include "scenario/keys.h"

typedef struct {
    Quantity value;
    Quantity items[MAX_LIST]; /* of a list */
    bool given;               /* by the user, not by default */
    char *origin;             /* "map.yaml:7", for messages; may be NULL */
    char *path;               /* of an input file */
    char *contents;           /* of that file, once read */
} Entry;

/* Fills a zeroed entry with the key's default. */
void entry_set_default(Entry *entry, const Key *key);

/* Replaces an entry with one word, or several for a list or a set of choices. A path is relative to
   `folder`. That and `origin` may be NULL. */
bool entry_assign(Entry *entry, const Key *key, const char *const *words, size_t count,
                  const char *origin, const char *folder, Error *error);

/* Input files are compared by their contents. */
bool entry_equal(const Entry *a, const Entry *b);

/* Gives shallow copies their own strings. They are safe to free even if memory was short. */
bool entries_unshare(Entry *entries, size_t count);
void entry_free(Entry *entry);
