/* Whether two scenarios ask for the same numbers. */
#include "scenario/domains.h"

#include <string.h>

static bool same_entry(const Entry *a, const Entry *b)
{
    if (a->contents && b->contents)
        return strcmp(a->contents, b->contents) == 0;
    for (size_t i = 0; i < MAX_LIST; i++)
        if (!quantity_equal(a->items[i], b->items[i]))
            return false;
    return quantity_equal(a->value, b->value);
}

const char *scenario_differing_key(const Scenario *a, const bool *in_use, const Scenario *b,
                                   bool numbers_only)
{
    if (!domains_same_tree(a, b))
        return "list of domains";
    for (size_t i = 0; i < scenario_key_count(a); i++) {
        const Key *key = scenario_key(a, i);
        const Entry *ours = scenario_entry(a, key), *theirs = scenario_entry(b, key);
        const bool swept = scenario_sweep_overrides(a, key) || scenario_sweep_overrides(b, key);
        if (!in_use[i] || swept || (numbers_only && key->chooses_variables))
            continue;
        const bool one_inherits = key->domain && ours->given != theirs->given;
        if (one_inherits || !same_entry(ours, theirs))
            return key->name;
    }
    return NULL;
}

bool scenario_same_axes(const Scenario *a, const Scenario *b)
{
    if (a->axis_count != b->axis_count)
        return false;
    for (size_t i = 0; i < a->axis_count; i++)
        if (!axis_equal(&a->axes[i], &b->axes[i]))
            return false;
    return true;
}
