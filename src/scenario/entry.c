#include "scenario/entry.h"

#include "scenario/value.h"

#include <stdlib.h>
#include <string.h>

static bool parse_words(Entry *entry, const Key *key, const char *const *words, size_t count,
                        Error *error)
{
    if (key->type == KEY_LIST) {
        const size_t limit = key->max_items ? key->max_items : MAX_LIST;
        if (count > limit)
            return REFUSE(error, "the list has %zu items; the limit is %zu", count, limit);
        entry->value.number = (double)count;
    } else if (count == 0 || (count > 1 && key->type != KEY_CHOICE_SET)) {
        return REFUSE(error, "it takes %s, not a list of %zu; lists of values go under 'sweep'",
                      value_accepted(key).text, count);
    }
    for (size_t i = 0; i < count; i++) {
        Quantity value;
        if (!value_parse(key, words[i], &value, error))
            return false;
        if (key->type == KEY_LIST)
            entry->items[i] = value_plain(key, value);
        else if (key->type == KEY_CHOICE_SET)
            entry->value.number = (unsigned)entry->value.number | (unsigned)value.number;
        else
            entry->value = value_plain(key, value);
    }
    return true;
}

void entry_set_default(Entry *entry, const Key *key)
{
    char text[128];
    const char *words[MAX_LIST];
    size_t count = 0;
    snprintf(text, sizeof text, "%s", key->default_text);
    for (char *rest, *word = strtok_r(text, "[,]", &rest); word; word = strtok_r(NULL, ",]", &rest))
        words[count++] = word + strspn(word, " ");
    Error error;
    if (count > 0)
        parse_words(entry, key, words, count, &error);
}

bool entries_unshare(Entry *entries, size_t count)
{
    bool ok = true;
    for (Entry *entry = entries; entry < entries + count; entry++) {
        char **texts[] = {&entry->origin, &entry->path, &entry->contents};
        for (size_t i = 0; i < COUNT_OF(texts); i++)
            if (*texts[i]) {
                *texts[i] = strdup(*texts[i]);
                ok &= *texts[i] != NULL;
            }
    }
    return ok;
}

bool entry_assign(Entry *entry, const Key *key, const char *const *words, size_t count,
                  const char *origin, const char *folder, Error *error)
{
    Entry fresh = {.given = true};
    if (!parse_words(&fresh, key, words, count, error))
        return WITHIN(error, "%s", key->name);
    const bool has_path = key->type == KEY_FILE && isfinite(fresh.value.number);
    const bool join = has_path && folder && words[0][0] != '/';
    if (has_path &&
        asprintf(&fresh.path, "%s%s%s", join ? folder : "", join ? "/" : "", words[0]) < 0)
        return OUT_OF_MEMORY(error);
    fresh.origin = origin ? strdup(origin) : NULL;
    if (origin && !fresh.origin) {
        free(fresh.path);
        return OUT_OF_MEMORY(error);
    }
    entry_free(entry);
    *entry = fresh;
    return true;
}

bool entry_equal(const Entry *a, const Entry *b)
{
    if (a->contents && b->contents)
        return strcmp(a->contents, b->contents) == 0;
    for (size_t i = 0; i < MAX_LIST; i++)
        if (!quantity_equal(a->items[i], b->items[i]))
            return false;
    return quantity_equal(a->value, b->value);
}

void entry_free(Entry *entry)
{
    free(entry->origin);
    free(entry->path);
    free(entry->contents);
}
