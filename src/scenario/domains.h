/* One row of a scenario's `domains` list. It brings keys of its own, such as domains.NAME.cap,
   which stand in for throttle, sensor and dimmer keys within that domain. */
#pragma once

#include "scenario/list_item.h"

enum { MAX_DOMAIN_ROWS = 1024, MAX_DOMAINS = 4096, MAX_DOMAIN_NAME = 24, DOMAIN_KEYS = 19 };

typedef struct {
    char name[MAX_DOMAIN_NAME + 1], parent[MAX_DOMAIN_NAME + 1]; /* a root's parent is "" */
    size_t count;                                                /* of copies */
    Key keys[DOMAIN_KEYS];
    char key_names[DOMAIN_KEYS][64];
    Entry entries[DOMAIN_KEYS];
    ItemKey lag_keys[MAX_LAGS]; /* sensor.lags is a domain's only list */
} DomainRow;

bool domain_check_name(const char *name, Error *error);

/* Each is NULL if memory is short. */
DomainRow *domain_new(const char *name);
DomainRow *domain_copy(const DomainRow *row);
void domain_free(DomainRow *row);

/* `member` is the name of the key to stand in for, with or without its section. */
const Key *domain_key(const DomainRow *row, const char *member, Error *error);

/* The row's key that stands in for `base`; NULL if a domain cannot set that. */
const Key *domain_key_for(const DomainRow *row, const Key *base);

/* The key of an item of a list, which is the table's or one of the row's. */
const Key *item_key(const DomainRow *row, const Key *list, size_t number);

bool domain_set_parent(DomainRow *row, const char *parent, Error *error);
bool domain_set_count(DomainRow *row, const char *count, Error *error);
