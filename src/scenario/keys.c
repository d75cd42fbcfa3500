#include "scenario/keys.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

const Key *key_at(size_t offset)
{
    const Key *key = keys;
    while (key->offset != offset)
        key++;
    return key;
}

bool same_key(const Key *a, const Key *b)
{
    return a == b || (a->domain && a->base == b->base && strcasecmp(a->domain, b->domain) == 0);
}

static const char *last_part(const char *name)
{
    const char *dot = strrchr(name, '.');
    return dot ? dot + 1 : name;
}

const Key *key_find(const char *name, Error *error)
{
    Suggestion suggestion = {.word = name};
    for (const Key *key = keys; key < keys + key_count; key++)
        if (!key->hidden && strcasecmp(name, key->name) == 0)
            return key;
    for (const Key *key = keys; key < keys + key_count; key++)
        if (!key->hidden)
            suggestion_offer(&suggestion, key->name);
    /* The right word in the wrong section, or in none. */
    for (const Key *key = keys; !suggestion.best && key < keys + key_count; key++)
        if (!key->hidden && strcasecmp(last_part(name), last_part(key->name)) == 0)
            suggestion.best = key->name;
    error_set(error, FAULT_INPUT, "unknown key '%.80s'%s", name,
              suggestion_phrase(&suggestion, "'capsync keys' lists them").text);
    return NULL;
}

bool key_is_in(const Key *key, const char *section)
{
    const size_t length = strlen(section);
    return strncasecmp(section, key->name, length) == 0 && key->name[length] == '.';
}

bool key_is_section(const char *name)
{
    for (const Key *key = keys; key < keys + key_count; key++)
        if (key_is_in(key, name))
            return true;
    return false;
}

Phrase key_flat_name(const Key *key)
{
    Phrase flat = {""};
    for (size_t i = 0; key->name[i]; i++)
        flat.text[i] = (char)(key->name[i] == '.' ? '_' : tolower((unsigned char)key->name[i]));
    return flat;
}
