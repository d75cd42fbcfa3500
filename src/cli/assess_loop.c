#include "cli/assess_loop.h"

#include "cli/prose.h"
#include "scenario/value.h"

/* The law's own keys that have an effect, so that a new law needs nothing here. */
static bool describes_loop(const Trial *trial, const Key *key)
{
    const bool is_of_loop = key_is_in(key, "throttle") || key_is_in(key, "sensor");
    const Entry *entry = scenario_entry(trial->study->scenario, key);
    const bool is_essential = key == KEY(throttle.law) || key == KEY(throttle.delay) ||
                              key == KEY(throttle.power_exponent);
    const bool is_neutral = entry->value.number == 0 || isinf(entry->value.number) ||
                            (key == KEY(throttle.coverage) && entry->value.number == 1);
    return is_of_loop && trial->study->in_use[key_index(key)] && (is_essential || !is_neutral);
}

static Phrase describe_value(const Key *key, const Settings *settings, const Entry *entry)
{
    const char *unit = unit_symbol(key->units.dimension, SCALE_SI);
    const void *member = (const char *)settings + key->offset;
    if (key->type == KEY_NUMBER)
        return phrase_format("%s", format_brief(*(const double *)member, unit).text);
    if (key->type != KEY_LIST)
        return value_text(key, entry->value);
    const NumberList *list = member;
    Phrase items = {""};
    for (size_t i = 0; i < list->count; i++)
        phrase_append(&items, format_brief(list->values[i], unit).text);
    return phrase_format("[%s]", items.text);
}

void print_loop(const Trial *trial)
{
    Phrase loop = {""};
    for (const Key *key = keys; key < keys + key_count; key++) {
        if (!describes_loop(trial, key))
            continue;
        const char *name = key_is_in(key, "throttle") ? strchr(key->name, '.') + 1 : key->name;
        const Entry *entry = scenario_entry(trial->study->scenario, key);
        const Phrase value = describe_value(key, trial_settings(trial), entry);
        phrase_append(&loop, phrase_format("%s %s", name, value.text).text);
    }
    const size_t domains = trial->study->site.count;
    if (domains == 0)
        print_wrapped(0, "Loop assumed: %s.", loop.text);
    else if (loop.text[0])
        print_wrapped(0, "Loop assumed in %zu domains, unless one has its own: %s.", domains,
                      loop.text);
    else
        print_wrapped(0, "Loop assumed: that of each of the %zu domains.", domains);
}
