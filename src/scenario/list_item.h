/* One item of a list as a key of its own, such as waveform.levels.2, so that it can be set and
   swept. It has no entry: its value lies in the list's. */
#pragma once

#include "scenario/entry.h"

typedef struct {
    Key key;
    char name[64];
} ItemKey;

void item_key_init(ItemKey *item, const Key *list, size_t number);

/* The key of an item of a list in the table of keys. */
const Key *table_item_key(const Key *list, size_t number);

/* Whether a name ends in a dot and a number. If so, this gives the two parts. */
bool split_item_name(const char *name, Phrase *list_name, size_t *number);

/* Refuses a key that is no list, and a number that no item of it can have. */
bool check_item_number(const Key *list, size_t number, Error *error);

/* Refuses an item that the list's entry lacks. */
bool check_item_exists(const Key *item, const Entry *list, Error *error);

bool item_assign(Entry *list, const Key *item, const char *text, Error *error);

/* Stores an item, in SI units, once its list is stored. */
void item_store(const Key *item, double si_value, Settings *settings);
