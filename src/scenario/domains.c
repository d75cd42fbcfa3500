#include "scenario/domains.h"

#include "scenario/value.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static bool is_control_key(const Key *key)
{
    return key_is_in(key, "throttle") || key_is_in(key, "sensor") || key_is_in(key, "dimmer");
}

static void make_keys(DomainRow *row)
{
    size_t count = 0;
    char name[sizeof row->name];
    memcpy(name, row->name, sizeof name);
    for (const Key *base = keys; base < keys + key_count; base++) {
        if (!is_control_key(base))
            continue;
        Key *key = &row->keys[count];
        *key = *base;
        key->name = row->key_names[count];
        key->base = base;
        key->domain = row->name;
        key->measure.scales &= ~(unsigned)IN_CRITICAL_GAINS;
        snprintf(row->key_names[count++], sizeof *row->key_names, "domains.%s.%s", name,
                 base == KEY(throttle.cap) ? "cap" : base->name);
    }
}

static bool copy_name(char *copy, const char *name, Error *error)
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
    snprintf(copy, MAX_DOMAIN_NAME + 1, "%s", name);
    return true;
}

static DomainRow *row_named(const Scenario *scenario, const char *name)
{
    for (size_t i = 0; i < scenario->domain_count; i++)
        if (strcasecmp(scenario->domains[i]->name, name) == 0)
            return scenario->domains[i];
    return NULL;
}

static bool check_new_name(const Scenario *scenario, const char *name, Error *error)
{
    if (!name || !*name)
        return REFUSE(error, "a domain needs a name");
    if (row_named(scenario, name))
        return REFUSE(error, "there are two domains named '%s'", name);
    return scenario->domain_count < MAX_DOMAIN_ROWS ||
           REFUSE(error, "the list is over the limit of %d; use 'count' for domains that are alike",
                  MAX_DOMAIN_ROWS);
}

DomainRow *domains_add(Scenario *scenario, const char *name, Error *error)
{
    char checked[MAX_DOMAIN_NAME + 1];
    if (!check_new_name(scenario, name, error) || !copy_name(checked, name, error))
        return NULL;
    if (!scenario->domains)
        scenario->domains = malloc(MAX_DOMAIN_ROWS * sizeof(DomainRow *));
    DomainRow *row = scenario->domains ? calloc(1, sizeof *row) : NULL;
    if (!row) {
        (void)OUT_OF_MEMORY(error);
        return NULL;
    }
    memcpy(row->name, checked, strlen(checked) + 1);
    row->count = 1;
    make_keys(row);
    scenario->domains[scenario->domain_count++] = row;
    ENTRY(scenario, domains)->value.number = (double)scenario->domain_count;
    return row;
}

bool domains_copy(Scenario *copy, const Scenario *scenario)
{
    copy->domains = NULL;
    copy->domain_count = 0;
    bool ok = true;
    for (size_t i = 0; ok && i < scenario->domain_count; i++) {
        const DomainRow *row = scenario->domains[i];
        DomainRow *twin = domains_add(copy, row->name, &(Error){0});
        if (!twin)
            return false;
        memcpy(twin->parent, row->parent, sizeof twin->parent);
        twin->count = row->count;
        for (size_t k = 0; k < DOMAIN_KEYS; k++)
            ok &= entry_copy(&twin->entries[k], &row->entries[k]);
        for (SweepAxis *axis = copy->axes; axis < copy->axes + copy->axis_count; axis++)
            if (axis->key->domain == row->name)
                axis->key = domain_key_for(twin, axis->key->base);
    }
    return ok;
}

void domains_clear(Scenario *scenario)
{
    for (size_t i = scenario->axis_count; i-- > 0;)
        if (i < scenario->axis_count && scenario->axes[i].key->domain)
            scenario_drop_axis(scenario, scenario->axes[i].key);
    for (size_t i = 0; i < scenario->domain_count; i++) {
        for (size_t k = 0; k < DOMAIN_KEYS; k++)
            entry_free(&scenario->domains[i]->entries[k]);
        free(scenario->domains[i]);
    }
    free(scenario->domains);
    scenario->domains = NULL;
    scenario->domain_count = 0;
    ENTRY(scenario, domains)->value.number = 0;
}

DomainRow *domains_find(const Scenario *scenario, const char *name, Error *error)
{
    DomainRow *row = row_named(scenario, name);
    if (row)
        return row;
    Suggestion suggestion = {.word = name};
    Phrase names = {""}, known;
    for (size_t i = 0; i < scenario->domain_count; i++) {
        suggestion_offer(&suggestion, scenario->domains[i]->name);
        phrase_append(&names, scenario->domains[i]->name);
    }
    snprintf(known.text, sizeof known.text, "'domains' lists %.280s",
             scenario->domain_count ? names.text : "none");
    error_set(error, FAULT_INPUT, "unknown domain '%.40s'%s", name,
              suggestion_phrase(&suggestion, known.text).text);
    return NULL;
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

Entry *domain_entry(const Scenario *scenario, const Key *key)
{
    DomainRow *row = row_named(scenario, key->domain);
    return row ? &row->entries[domain_key_for(row, key->base) - row->keys] : NULL;
}

bool domain_set_parent(DomainRow *row, const char *parent, Error *error)
{
    return copy_name(row->parent, value_is_none(parent) ? "" : parent, error);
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

bool domains_same_tree(const Scenario *a, const Scenario *b)
{
    bool same = a->domain_count == b->domain_count;
    for (size_t i = 0; same && i < a->domain_count; i++) {
        const DomainRow *ours = a->domains[i], *theirs = b->domains[i];
        same = strcmp(ours->name, theirs->name) == 0 && ours->count == theirs->count &&
               strcasecmp(ours->parent, theirs->parent) == 0;
    }
    return same;
}
