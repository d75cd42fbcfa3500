/* Verdicts over ranges of one or two keys that the operator does not know. */
#pragma once

#include "assess/verdict.h"

enum { MAX_VARIED_KEYS = 2, MAX_VARIED_POINTS = 10000 };

/* Places along each key, with both ends included, at all of which the fleet is safe: scattered and
   within its limits, for every seed. */
typedef struct {
    size_t first[MAX_VARIED_KEYS], last[MAX_VARIED_KEYS];
} SafeRange;

/* A zeroed one varies nothing. Points are numbered with the last key fastest. */
typedef struct {
    SweepAxis axes[MAX_VARIED_KEYS];
    size_t key_count, points;
    TrialOutcome *outcomes; /* of the worst seed at each point */
    size_t worst;
    SafeRange *ranges;
    size_t range_count, range_capacity;
} VariedKeys;

/* Takes "FROM:TO", or any values that a sweep takes. `keys_in_all` is how many keys there will be.
   The varied keys point into the scenario, which must outlast them. */
bool vary_key(VariedKeys *varied, const Scenario *scenario, const char *name, const char *values,
              size_t keys_in_all, Error *error);

bool vary_run(VariedKeys *varied, const Scenario *scenario, int threads, Error *error);
void varied_keys_free(VariedKeys *varied);

/* Where a point lies along one key. */
size_t varied_place(const VariedKeys *varied, size_t key, size_t point);

/* One key's value at a place along it, to four digits. */
Quantity varied_value(const VariedKeys *varied, size_t key, size_t place);
Phrase varied_text(const VariedKeys *varied, size_t key, size_t place);

/* What sets the keys to their values at a point. */
Changes varied_changes(const VariedKeys *varied, size_t point);

static inline bool outcome_is_safe(const TrialOutcome *outcome)
{
    return outcome->verdict == SCATTERED && outcome->limits_met;
}
