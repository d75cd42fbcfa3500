/* The table of scenario keys. Parsing, validation, `capsync keys`, the stored scenario and the
   reference page all come from it. */
#pragma once

#include "scenario/settings.h"
#include "text/units.h"
#include "text/words.h"

typedef enum {
    KEY_NUMBER,
    KEY_INTEGER,
    KEY_CHOICE,
    KEY_FLAG,
    KEY_CHOICE_SET, /* any of the choices, as bits */
    KEY_LIST,       /* of numbers; its value is how many */
    KEY_FILE,       /* the path of an input file */
    KEY_RECORDS,    /* a list of rows with keys of their own; its value is how many */
} KeyType;

typedef struct {
    double low, high;
    bool above_low, below_high; /* whether that end is left out */
} Range;

typedef struct Key {
    const char *name;
    size_t offset; /* in Settings */
    KeyType type;
    Measure measure;
    Range range;
    bool may_be_none;
    bool none_is_auto; /* "auto" is its word for none */
    const char *const *choices;
    const char *default_text; /* the default */
    const char *default_rule; /* when the default depends on other keys, how */
    unsigned models;          /* those that read it */
    bool hidden;              /* an axis that capsync adds itself, and not a key for users */
    bool chooses_variables;   /* and changes no number */
    /* Says why the key has no effect at a point, or returns NULL if it has one. */
    const char *(*unused_reason)(const Settings *);
    const char *help;

    /* A domain's key has the offset of the key that it stands in for. */
    const struct Key *base;
    const char *domain;
} Key;

enum { MAX_KEYS = 160 };

extern const Key keys[];
extern const size_t key_count;
extern const char *const model_names[];

/* The key behind a member of Settings, as in KEY(throttle.delay). */
#define KEY(member) key_at(offsetof(Settings, member))
const Key *key_at(size_t offset);

/* Of a key in the table, and not of a domain. */
static inline size_t key_index(const Key *key)
{
    return (size_t)(key - keys);
}

/* Two scenarios have their own copies of a domain's keys. */
bool same_key(const Key *a, const Key *b);

/* Finds a key in any letter case, or says what may have been meant. */
const Key *key_find(const char *name, Error *error);

bool key_is_in(const Key *key, const char *section);

/* Whether `name` is the first part of some key's name. */
bool key_is_section(const char *name);

/* The name with "_" for ".", as axes and stored input files have it. */
Phrase key_flat_name(const Key *key);
