#include "scenario/domains.h"

#include "scenario/value.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static void make_keys(DomainRow *row, const char *name)
{
    size_t count = 0;
    for (const Key *base = keys; base < keys + key_count; base++) {
        if (!key_is_in(base, "throttle") && !key_is_in(base, "sensor") &&
            !key_is_in(base, "dimmer"))
            continue;
        assert(count < DOMAIN_KEYS);
        Key *key = &row->keys[count];
        *key = *base;
        key->name = row->key_names[count];
        key->base = base;
        key->domain = row->name;
        key->units.scales &= ~(unsigned)IN_CRITICAL_GAINS;
        snprintf(row->key_names[count++], sizeof *row->key_names, "domains.%s.%s", name,
                 base == KEY(throttle.cap) ? "cap" : base->name);
        for (size_t i = 0; base == KEY(sensor.lags) && i < MAX_LAGS; i++)
            item_key_init(&row->lag_keys[i], key, i + 1);
    }
}

bool domain_check_name(const char *name, Error *error)
{
    if (strlen(name) > MAX_DOMAIN_NAME)
        return REFUSE(error, "the name '%.40s' is over the limit of %d bytes", name,
                      MAX_DOMAIN_NAME);
    for (const unsigned char *at = (const unsigned char *)name; *at; at++)
        if (*at < 0x80 && !isalnum(*at) && ((const char *)at == name || !strchr("_- ", *at)))
            return REFUSE(error,
                          "'%.40s' cannot name a domain: after a letter or digit, use those, "
                          "'-', '_' and spaces",
                          name);
    return true;
}

DomainRow *domain_new(const char *name)
{
    DomainRow *row = calloc(1, sizeof *row);
    if (!row)
        return NULL;
    snprintf(row->name, sizeof row->name, "%s", name);
    row->count = 1;
    make_keys(row, name);
    return row;
}

DomainRow *domain_copy(const DomainRow *row)
{
    DomainRow *copy = malloc(sizeof *copy);
    if (!copy)
        return NULL;
    *copy = *row;
    make_keys(copy, row->name);
    if (entries_unshare(copy->entries, DOMAIN_KEYS))
        return copy;
    domain_free(copy);
    return NULL;
}

void domain_free(DomainRow *row)
{
    for (size_t i = 0; row && i < DOMAIN_KEYS; i++)
        entry_free(&row->entries[i]);
    free(row);
}

const Key *domain_key(const DomainRow *row, const char *member, Error *error)
{
    Suggestion suggestion = {.word = member};
    suggestion_offer(&suggestion, "parent");
    suggestion_offer(&suggestion, "count");
    for (const Key *key = row->keys; key < row->keys + DOMAIN_KEYS; key++) {
        const char *full = key->base->name, *brief = strchr(full, '.') + 1;
        if (strcasecmp(member, full) == 0 || strcasecmp(member, brief) == 0)
            return key;
        suggestion_offer(&suggestion, full);
        suggestion_offer(&suggestion, brief);
    }
    error_set(error, FAULT_INPUT, "unknown key 'domains.%s.%.60s'%s", row->name, member,
              suggestion_phrase(&suggestion, "a domain has name, parent, count, cap, and any "
                                             "throttle, sensor or dimmer key")
                  .text);
    return NULL;
}

const Key *domain_key_for(const DomainRow *row, const Key *base)
{
    for (const Key *key = row->keys; key < row->keys + DOMAIN_KEYS; key++)
        if (key->base == base)
            return key;
    return NULL;
}

const Key *item_key(const DomainRow *row, const Key *list, size_t number)
{
    return list->domain ? &row->lag_keys[number - 1].key : table_item_key(list, number);
}

bool domain_set_parent(DomainRow *row, const char *parent, Error *error)
{
    if (value_is_none(parent))
        parent = "";
    if (!domain_check_name(parent, error))
        return false;
    snprintf(row->parent, sizeof row->parent, "%s", parent);
    return true;
}

bool domain_set_count(DomainRow *row, const char *count, Error *error)
{
    static const Key key = {.type = KEY_INTEGER, .range = {1, MAX_DOMAINS}};
    Quantity value;
    if (!value_parse(&key, count, &value, error))
        return false;
    row->count = (size_t)value.number;
    return true;
}
