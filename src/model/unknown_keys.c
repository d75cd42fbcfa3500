#include "model/unknown_keys.h"

#include "scenario/value.h"

static bool is_listed(const Key *key, const char *const *names)
{
    for (; *names; names++)
        if (name_is_within(key->name, *names))
            return true;
    return false;
}

void unknown_keys_list(UnknownKeys *unknown, unsigned model, const char *const *known)
{
    for (const Key *key = keys; key < keys + key_count; key++) {
        if (key->hidden || !(key->models & 1U << model) || is_listed(key, known))
            continue;
        unknown->keys[unknown->count] = key;
        entry_set_default(&unknown->defaults[unknown->count++], key);
    }
}

const Key *unknown_key_in_use(const UnknownKeys *unknown, const Point *point,
                              const Settings *settings)
{
    Settings usual;
    memcpy(&usual, settings, sizeof usual);
    for (size_t i = 0; i < unknown->count; i++) {
        const Key *key = unknown->keys[i];
        const Entry *entry = &unknown->defaults[i];
        if (key_unused_reason(key, settings))
            continue;
        point_store(point, key, value_plain(key, entry->value), entry->items,
                    settings->fleet.period, &usual);
        if (memcmp((const char *)&usual, (const char *)settings, sizeof usual) != 0)
            return key;
    }
    return NULL;
}
