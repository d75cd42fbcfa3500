/* The latest branches that were found, so that a map or a continuation over the gain finds each set
   only once. A set depends on nothing but its settings, so the cache changes no result. */
#pragma once

#include "theory/branch.h"

enum { CACHED_SETS = 256 };

/* What a point shares with all that differ from it only in gain, seed, start or place. */
typedef struct {
    Settings settings;
    Branches branches;
    unsigned cautions;
} BranchSet;

/* Fills in the set's settings, and the rest too if it returns true. */
bool branch_cache_find(BranchSet *set, const Settings *settings);
void branch_cache_add(const BranchSet *set);
