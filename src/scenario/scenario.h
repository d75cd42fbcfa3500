/* A scenario as the user gave it: a value for each key, the sweep's axes, and input files. */
#pragma once

#include "scenario/axis.h"
#include "scenario/domains.h"

enum { MAX_SWEEP_AXES = 16 };

typedef struct {
    Entry entries[MAX_KEYS]; /* in the order of `keys` */
    /* A table of points comes first: its rows, then its columns. A continuation is the last two:
       the direction, and its key. */
    SweepAxis axes[MAX_SWEEP_AXES];
    size_t axis_count;
    DomainRow *domains[MAX_DOMAIN_ROWS];
    size_t domain_count;
    char *source; /* the file that it was loaded from, or NULL */
} Scenario;

/* The defaults. NULL if memory is short. */
Scenario *scenario_new(void);
Scenario *scenario_copy(const Scenario *scenario);
void scenario_free(Scenario *scenario);

#define ENTRY(scenario, member) (&(scenario)->entries[key_index(KEY(member))])

/* Its keys are those of the table, and then those of each domain. */
size_t scenario_key_count(const Scenario *scenario);
const Key *scenario_key(const Scenario *scenario, size_t index);
size_t scenario_key_index(const Scenario *scenario, const Key *key);

/* This scenario's copy of a key, which may come from another that has the same domains. */
const Key *scenario_own_key(const Scenario *scenario, const Key *key);

/* The key may come from another scenario likewise. An item has the entry of its list. */
Entry *scenario_entry(const Scenario *scenario, const Key *key);

/* Appends a row to `domains`. */
bool scenario_add_domain(Scenario *scenario, const char *name, Error *error);

/* Empties `domains`, and drops the axes that sweep its keys. */
void scenario_clear_domains(Scenario *scenario);

/* Finds a row's index by its name in any letter case, or says what may have been meant. */
bool scenario_find_domain(const Scenario *scenario, const char *name, size_t *index, Error *error);

/* Takes over `axis`, which replaces any axis of the same key. */
bool scenario_add_axis(Scenario *scenario, SweepAxis axis, Error *error);
void scenario_drop_axis(Scenario *scenario, const Key *key);

/* Takes over a column for the table of points. It replaces any axis of the same key. */
bool scenario_add_column(Scenario *scenario, SweepAxis column, Error *error);

/* How many axes the table of points takes up; 0 without one. */
size_t scenario_table_axes(const Scenario *scenario);

/* Takes over `axis`, which replaces any continuation, and any sweep of its key. */
bool scenario_continue(Scenario *scenario, SweepAxis axis, Error *error);

/* The axis of the continuation's key, or NULL. */
const SweepAxis *scenario_continuation(const Scenario *scenario);

/* How many axes come before the continuation's. */
size_t scenario_plain_axes(const Scenario *scenario);

/* The axis that sweeps `key`, or NULL. */
const SweepAxis *scenario_axis(const Scenario *scenario, const Key *key);

/* Whether the user set or swept the key. */
bool scenario_states(const Scenario *scenario, const Key *key);

/* Whether the key has a value other than none, at some point at least. */
bool scenario_has(const Scenario *scenario, const Key *key);

/* Whether any domain has a cap, or the whole fleet has. */
bool scenario_has_cap(const Scenario *scenario);

bool scenario_is_blank(const Scenario *scenario);

/* Whether a sweep takes the place of the key's own value. It never does for fleet.period, which
   stays the T of the run and record keys. */
bool scenario_sweep_overrides(const Scenario *scenario, const Key *key);

/* Reads the input files that have not been read. */
bool scenario_read_inputs(Scenario *scenario, Error *error);

/* Names the first key that differs, of those that `in_use` marks by their index in `a`; or returns
   NULL. Swept keys are not compared, and input files are compared by their contents. With
   `numbers_only`, keys that only choose which variables are stored are left out too. */
const char *scenario_differing_key(const Scenario *a, const bool *in_use, const Scenario *b,
                                   bool numbers_only);
bool scenario_same_axes(const Scenario *a, const Scenario *b);
