/* Searches for the least change of each kind that is a remedy, and for pairs if none is. */
#pragma once

#include "assess/remedy.h"

enum { REMEDY_KINDS = 7, MAX_REMEDIES = 2 * REMEDY_KINDS };

typedef struct {
    bool are_needed;
    Remedy found[MAX_REMEDIES]; /* the cheapest first */
    size_t count;
    Remedy nearest_miss; /* has no changes if there is a remedy, or nothing could be tried */
    Phrase of_no_help;   /* the kinds that were tried alone, and failed */
} Remedies;

/* Fills in zeroed remedies. Free them even on failure. */
bool find_remedies(Remedies *remedies, const Trial *now, const Scenario *scenario, int threads,
                   Error *error);
void remedies_free(Remedies *remedies);
