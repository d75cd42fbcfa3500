/* The `domains` list of a scenario. Each row brings keys of its own, such as domains.NAME.cap,
   which stand in for throttle, sensor and dimmer keys within that domain. */
#pragma once

#include "scenario/scenario.h"

enum { MAX_DOMAIN_ROWS = 1024, MAX_DOMAINS = 4096, MAX_DOMAIN_NAME = 24, DOMAIN_KEYS = 17 };

struct DomainRow {
    char name[MAX_DOMAIN_NAME + 1], parent[MAX_DOMAIN_NAME + 1]; /* a root's parent is "" */
    size_t count;                                                /* of copies */
    Key keys[DOMAIN_KEYS];
    char key_names[DOMAIN_KEYS][64];
    Entry entries[DOMAIN_KEYS];
};

/* Each of these keeps the scenario's axes pointing at keys of its own rows. */
DomainRow *domains_add(Scenario *scenario, const char *name, Error *error);
bool domains_copy(Scenario *copy, const Scenario *scenario);
void domains_clear(Scenario *scenario);

/* Finds a row in any letter case, or says what may have been meant. */
DomainRow *domains_find(const Scenario *scenario, const char *name, Error *error);

/* `member` is the name of the key to stand in for, with or without its section. */
const Key *domain_key(const DomainRow *row, const char *member, Error *error);

/* The row's key that stands in for `base`; NULL if a domain cannot set that. */
const Key *domain_key_for(const DomainRow *row, const Key *base);

/* The entry of a domain's key, which may be from another scenario; NULL if there is no such row. */
Entry *domain_entry(const Scenario *scenario, const Key *key);

bool domain_set_parent(DomainRow *row, const char *parent, Error *error);
bool domain_set_count(DomainRow *row, const char *count, Error *error);

/* Whether both list the same names, parents and counts. */
bool domains_same_tree(const Scenario *a, const Scenario *b);
